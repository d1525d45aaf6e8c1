// Where the shaders of this folder find their data, and how they are dispatched. The C code
// includes this file too.

// Image units. The images of heads are consecutive, from the present generation backwards.
#define UNIT_WIRE 0
#define UNIT_HEADS 1
#define UNIT_TAILS 2
#define UNIT_NEXT_HEADS 3
#define UNIT_PROBES 4
#define UNIT_RECORD 5
#define UNIT_DIGEST 6

// Shader storage buffers.
#define BINDING_STAMPS 0
#define BINDING_LIST 1
#define BINDING_SPENT_LIST 2

// Uniforms.
#define LOCATION_TICK 0

// Work groups.
#define LINEAR_GROUP 64 // invocations, where each takes a brick, a probe or a texel of the digest
#define FOLD 32768      // groups in a row of a dispatch
