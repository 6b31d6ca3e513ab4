/* Where the names of a source may be declared. Indexed, since a search for each use takes quadratic time. */
#include "scan/source.h"

enum { MOST_CANDIDATES = 64 };

static bool may_declare(const struct token *name)
{
    return syntax_declares(name) || (token_among(name - 1, "* & ,") && !token_among(name + 1, ". ->"));
}

static void index_declarations(const struct source *source)
{
    for (const struct token *token = source->first + 1; token < source->last; token++) {
        if (token->kind != TOKEN_NAME || !may_declare(token))
            continue;
        const struct map_entry *entry = map_find(&source->declarations->by_name, token->text, token->length);
        token_list *list = entry ? entry->value : NEW(token_list);
        if (!entry)
            map_put(&source->declarations->by_name, token_text(token), list);
        LIST_PUSH(list, token);
    }
    source->declarations->is_made = true;
}

token_list declarations_before(const struct source *source, const char *name, const struct token *end)
{
    if (!source->declarations->is_made)
        index_declarations(source);
    const token_list *all = map_get(&source->declarations->by_name, name);
    if (!all)
        return (token_list){0};
    size_t low = 0;
    for (size_t high = all->count; low < high;) {
        const size_t middle = (low + high) / 2;
        if (all->items[middle] < end)
            low = middle + 1;
        else
            high = middle;
    }
    const size_t count = low < MOST_CANDIDATES ? low : MOST_CANDIDATES;
    return (token_list){all->items + low - count, count};
}
