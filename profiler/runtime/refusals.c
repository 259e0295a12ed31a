/* Tells the recorder which system calls the program's sandbox denied us, so that the profile can warn of it. */
#include "common/guest/sandbox.h"
#include "common/protocol/trace_writer.h"

_Static_assert(SYSTEM_CALL_COUNT <= sizeof trace->refused_calls, "each call has a flag");

void sandbox_note_refusal(enum system_call call)
{
    if (trace)
        trace->refused_calls[call] = true;
}
