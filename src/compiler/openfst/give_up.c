/* Reporting a failure inside OpenFst as the compiler reports its own. */
#include "compiler/base/support.h"
#include "compiler/openfst/openfst.h"

void machine_give_up(bool lacks_memory)
{
    if (lacks_memory)
        fail(place_in_hand, "out of memory");
    fail(place_in_hand, "this needs too many states; use + in place of long counted repeats");
}
