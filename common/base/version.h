/* The release's number, which packaging/install.mk also reads. The file format has a number of its own. */
#pragma once

#define GLSPY_VERSION "0.1.0"
