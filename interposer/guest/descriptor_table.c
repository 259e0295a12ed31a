/* Makes room for the shim's high descriptors as the process starts. Once it has threads, the kernel takes some 20 ms to
 * enlarge its descriptor table; before that, microseconds. */
#include <fcntl.h>
#include <unistd.h>

#include "common/guest/descriptor.h"
#include "interposer/guest/inherited.h"
#include "interposer/guest/kernel.h"

__attribute__((constructor)) static void enlarge_descriptor_table(void)
{
    /* Examining a filter takes a further process, which is too much for a program that may never draw. */
    if (inherited_filters_exist())
        return;
    long fd = KERNEL_CALL(fcntl, STDERR_FILENO, F_DUPFD_CLOEXEC, FIRST_OWN_DESCRIPTOR);
    if (fd >= 0)
        KERNEL_CALL(close, fd);
}
