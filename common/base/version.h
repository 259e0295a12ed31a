#pragma once

#define GLSPY_VERSION "0.1.0"
