// C++ functions that share names, in whole or in part.
#include "work.h"

namespace engine
{
template <typename T> struct Mesh {
    SEPARATE void skin(T)
    {
        WORK_MS(100);
    }
};

static SEPARATE void cull(int)
{
    WORK_MS(100);
}
} // namespace engine

int main(int count, char **)
{
    engine::Mesh<float>().skin(1);
    engine::Mesh<double>().skin(1);
    engine::cull(count);
    return 0;
}
