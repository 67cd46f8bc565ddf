/* Linked into the sanitizer build of the compiler, which by design leaves its memory to the end of
 * the process. The library and the command stay checked for leaks. */

__attribute__((visibility("default"))) int __lsan_is_turned_off(void)
{
    return 1;
}
