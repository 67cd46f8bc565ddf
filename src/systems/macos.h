/* What sayso uses of Linux's C library and macOS lacks. It comes before every source file. */
#ifndef SAYSO_SYSTEMS_MACOS_H
#define SAYSO_SYSTEMS_MACOS_H

#include "memrchr.h"

#define MAP_POPULATE 0
#define st_mtim st_mtimespec
#define st_ctim st_ctimespec

#endif
