/* `sayso compile`: hands over to the compiler, a program of its own because it links OpenFst. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/cli.h"

#ifdef SAYSO_WITHOUT_COMPILER
int run_compile(const invocation *call)
{
    (void)call;
    complain("this wheel has no grammar compiler. Build sayso from source on Linux, and compile "
             "there; --pack loads the result on any system");
    return EXIT_FAILED;
}
#else
int run_compile(const invocation *call)
{
    char name[] = "sayso-compile";
    char **argv = call->argv + 1;
    char *self = realpath("/proc/self/exe", NULL);
    if (!self && strchr(call->argv[0], '/'))
        self = realpath(call->argv[0], NULL);
    argv[0] = name;

    int cause = ENOENT;
    if (self) {
        char *beside = new_string("%.*s/%s", (int)(strrchr(self, '/') - self), self, name);
        execv(beside, argv);
        cause = errno;
        free(beside);
        free(self);
    }
    if (cause == ENOENT) {
        execvp(name, argv);
        cause = errno;
    }
    argv[0] = NULL;
    if (cause == ENOENT)
        complain("cannot find %s, either beside sayso or on the PATH", name);
    else
        complain("cannot run %s: %s", name, strerror(cause));
    return EXIT_FAILED;
}
#endif
