// WebGL 2 is OpenGL ES 3.0. The functions are imports, which script/webgl.ts supplies.
#pragma once

#include <GLES3/gl3.h>
