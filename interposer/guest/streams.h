/* Writes out what the program has buffered, for a program that is ended in the middle of its work. */
#pragma once

/* Flushes the streams of stdio, but for those that another thread is using. It can block on a full pipe. */
void streams_flush_stdio(void);

/* Flushes std::cout and the file streams of libstdc++, including those that exit() knows nothing of, such as a local
 * variable of main. */
void streams_flush_cxx(void);
