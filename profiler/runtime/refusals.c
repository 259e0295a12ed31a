/* What a sandbox keeps the profiler's libraries from doing goes to the recorder, which notes it in the profile. */
#include "common/guest/sandbox.h"
#include "common/protocol/trace_writer.h"

_Static_assert(SYSTEM_CALL_COUNT <= sizeof trace->refused_calls, "each call has a flag");

void sandbox_note_refusal(enum system_call call)
{
    if (trace)
        trace->refused_calls[call] = true;
}
