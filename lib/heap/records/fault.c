#include "heap/records/fault.h"

#include "platform/message.h"

#include <stddef.h>

SNUG_THREAD_LOCAL const char *fault_noted;
static SNUG_THREAD_LOCAL const void *fault_address;

void fault_note(const char *fault, const void *address)
{
    if (!fault_noted) {
        fault_noted = fault;
        fault_address = address;
    }
}

void fault_stop(void)
{
    const char *fault = fault_noted;
    fault_noted = nullptr;
    message_abort(fault, fault_address);
}
