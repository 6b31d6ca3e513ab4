/* What the package manager has installed and pinned. Only what matches is kept, since the rest is private. */
#ifndef HOST_INVENTORY_H
#define HOST_INVENTORY_H

#include "host/host.h"

/* "NAME VERSION" for dpkg, pacman and Portage, with dpkg's maintainer and unfinished state after it. */
strings host_packages_matching(struct host *host, strings patterns);
/* "FILE: STANZA", on one line, for each of apt's preferences that matches. */
strings host_pins_matching(struct host *host, strings patterns);

#endif
