/* Growing arrays in the arena. A zeroed list is empty. Copies share their items, so push to one only. */
#ifndef BASE_LIST_H
#define BASE_LIST_H

#include <stdbool.h>
#include <stddef.h>

#include "base/arena.h"

// NOLINTBEGIN(bugprone-macro-parentheses): a type and a declared name cannot be put in parentheses
#define LIST(type)                                                                                           \
    struct {                                                                                                 \
        type *items;                                                                                         \
        size_t count;                                                                                        \
    }

#define FOR_EACH(item, list)                                                                                 \
    for (__typeof__((list).items[0]) *item = (list).items; item && item < (list).items + (list).count; item++)
// NOLINTEND(bugprone-macro-parentheses)

#define LIST_PUSH(list, ...)                                                                                 \
    do {                                                                                                     \
        __typeof__((list)->items[0]) pushed_ = __VA_ARGS__;                                                  \
        (list)->items = list_grow((list)->items, (list)->count, sizeof(__typeof__(pushed_)));                \
        (list)->items[(list)->count++] = pushed_;                                                            \
    } while (0)

typedef LIST(const char *) strings;

#define STRINGS(...) strings_from((const char *const[]){__VA_ARGS__, NULL})

/* Returns an array with room for one more item. */
void *list_grow(void *items, size_t count, size_t item_size) __attribute__((returns_nonnull));

strings strings_from(const char *const *null_terminated);
strings strings_copy(strings list);
void strings_add(strings *list, const char *text);
void strings_add_new(strings *list, const char *text);
void strings_extend(strings *list, strings more);
bool strings_contain(strings list, const char *text);
/* Whether one of the shell patterns matches the text. */
bool strings_match(strings patterns, const char *text);
bool strings_equal(strings a, strings b);
/* NULL when the list is empty. */
const char *strings_first(strings list);
const char *strings_last(strings list);
/* Orders runs of digits by value. */
void strings_sort(strings list);
const char *strings_join(strings list, const char *separator);
/* Keeps empty fields; NULL gives no field. */
strings strings_split(const char *text, char separator);
/* Splits at blanks and commas; NULL gives no word. */
strings strings_words(const char *text);
/* The candidate that takes the fewest edits to reach, or NULL when there is none. */
const char *strings_nearest(strings candidates, const char *text);
/* "unknown KIND 'NAME'; the nearest is ..." */
const char *unknown_name_error(const char *kind, const char *name, strings known);

#endif
