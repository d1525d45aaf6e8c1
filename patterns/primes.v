// A small computer that finds the primes by trial division. It has a program in ROM, four registers
// and two flags, and runs one instruction a cycle. `found` fires as `prime` takes each new value.
module primes #(parameter WIDTH = 8) (input clock, output reg [WIDTH-1:0] prime = 0, output reg found = 0);
  localparam [2:0] MOVE = 0, ADD = 1, SUBTRACT = 2, SHOW = 3, JUMP = 4, IF_ZERO = 5, IF_BORROW = 6;
  // An operand is a register, or a constant from 0 to 15.
  localparam [1:0] NUMBER = 0, DIVISOR = 1, REST = 2, NONE = 3;
  localparam [0:0] CONSTANT = 1;
  localparam [2:0] REGISTER = 0;

  reg [3:0] counter = 0;
  reg [9:0] instruction;
  always @*
    case (counter)
      0:  instruction = {MOVE,      NUMBER,  CONSTANT, 4'd1};
      1:  instruction = {ADD,       NUMBER,  CONSTANT, 4'd1};     // the next number
      2:  instruction = {MOVE,      DIVISOR, CONSTANT, 4'd1};
      3:  instruction = {ADD,       DIVISOR, CONSTANT, 4'd1};     // the next divisor
      4:  instruction = {MOVE,      REST,    REGISTER, NUMBER};
      5:  instruction = {SUBTRACT,  REST,    REGISTER, DIVISOR};
      6:  instruction = {IF_ZERO,   NONE,    CONSTANT, 4'd11};    // no smaller one divides it
      7:  instruction = {SUBTRACT,  REST,    REGISTER, DIVISOR};
      8:  instruction = {IF_ZERO,   NONE,    CONSTANT, 4'd1};     // this one does
      9:  instruction = {IF_BORROW, NONE,    CONSTANT, 4'd3};     // this one does not
      10: instruction = {JUMP,      NONE,    CONSTANT, 4'd7};
      11: instruction = {SHOW,      NONE,    REGISTER, NUMBER};
      default: instruction = {JUMP, NONE,    CONSTANT, 4'd1};
    endcase

  wire [2:0] operation = instruction[9:7];
  wire [1:0] target = instruction[6:5];

  reg [WIDTH-1:0] registers[0:3];
  reg zero = 0, borrow = 0;
  wire [WIDTH-1:0] operand = instruction[4] ? instruction[3:0] : registers[instruction[1:0]];
  wire [WIDTH:0] old = operation == MOVE ? 0 : registers[target];
  wire [WIDTH:0] result = operation == SUBTRACT ? old - operand : old + operand;
  wire jumps = operation == JUMP || operation == IF_ZERO && zero || operation == IF_BORROW && borrow;

  always @(posedge clock) begin
    counter <= jumps ? operand[3:0] : counter + 1;
    found <= operation == SHOW;
    if (operation == SHOW) prime <= operand;
    if (operation <= SUBTRACT) begin
      registers[target] <= result[WIDTH-1:0];
      zero <= result[WIDTH-1:0] == 0;
      borrow <= result[WIDTH];
    end
  end
endmodule
