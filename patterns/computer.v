// A RISC-V computer: an RV32I processor, 8 KiB of RAM, a text port, five buttons and a port for a
// display of 24x16 pixels. docs/computer.md is its manual, and computer.wwd adds the display.
//
// In cells a flip-flop costs as much as thirty gates, so it has few. Every memory is read into a
// register, so that in each cycle all of them can work at the same time.
module computer #(parameter PROGRAM = "programs/blocks.hex") (
  input clk,
  input left, right, up, down, space,
  output [7:0] char, output print,
  output [23:0] pixels, output [3:0] row, output draw,
  output halted
);
  localparam WORDS = 2048;
  localparam [31:0] TEXT = 32'h8000_0000, DISPLAY = 32'h8000_0040;

  wire [31:0] address, read_data, write_data;
  wire [3:0] write_bytes;
  processor cpu(.clk(clk), .address(address), .read_data(read_data), .write_data(write_data),
                .write_bytes(write_bytes), .halted(halted));

  // The RAM repeats through the lower half of the addresses, and the devices have the upper half.
  wire is_device = address[31];
  wire [10:0] index = address[12:2];
  reg [31:0] ram[0:WORDS-1];
  reg [31:0] word = 0;
  integer i;
  initial begin
    for (i = 0; i < WORDS; i = i + 1) ram[i] = 0;
    $readmemh(PROGRAM, ram);
  end
  always @(posedge clk) begin
    word <= ram[index];
    if (write_bytes[0] && !is_device) ram[index][7:0] <= write_data[7:0];
    if (write_bytes[1] && !is_device) ram[index][15:8] <= write_data[15:8];
    if (write_bytes[2] && !is_device) ram[index][23:16] <= write_data[23:16];
    if (write_bytes[3] && !is_device) ram[index][31:24] <= write_data[31:24];
  end

  // The buttons are the only device that can be read. A press is kept until it has been.
  wire [4:0] buttons = {space, down, up, right, left};
  reg [4:0] held = 0, pressed = 0;
  reg reads_buttons = 0;
  always @(posedge clk) begin
    reads_buttons <= is_device && write_bytes == 0;
    held <= buttons;
    pressed <= (reads_buttons ? 5'b0 : pressed) | buttons & ~held;
  end
  assign read_data = reads_buttons ? {19'b0, held, 3'b0, pressed} : word;

  // An output that is 0 carries no electrons, so these are 0 between stores.
  assign print = write_bytes[0] && address[31:2] == TEXT[31:2];
  assign char = print ? write_data[7:0] : 8'b0;
  assign draw = write_bytes[0] && address[31:6] == DISPLAY[31:6];
  assign {row, pixels} = draw ? {address[5:2], write_data[23:0]} : 28'b0;
endmodule

// `read_data` is the word that was at `address` in the cycle before. An instruction takes two cycles,
// and a load or a store three:
//
//   DECODE   The instruction has arrived. Read its two registers, and the instruction once more, which
//            saves a register to keep it in.
//   EXECUTE  Write the result, and ask for the next instruction. A load or a store needs the memory
//            for its data instead, and goes on to FETCH.
//   FETCH    Ask for the next instruction, and write what a load has read.
module processor (
  input clk,
  output [31:0] address,
  input [31:0] read_data,
  output [31:0] write_data,
  output [3:0] write_bytes,
  output halted
);
  localparam [1:0] FETCH = 0, DECODE = 1, EXECUTE = 2;
  reg [1:0] state = FETCH;
  reg [12:0] pc = 0;

  // The instruction's fields.
  wire [31:0] instruction = read_data;
  wire [6:0] opcode = instruction[6:0], funct7 = instruction[31:25];
  wire [4:0] rd = instruction[11:7], rs1 = instruction[19:15], rs2 = instruction[24:20];
  wire [2:0] funct3 = instruction[14:12];

  wire is_lui    = opcode == 7'b0110111, is_auipc  = opcode == 7'b0010111,
       is_jal    = opcode == 7'b1101111, is_jalr   = opcode == 7'b1100111,
       is_load   = opcode == 7'b0000011, is_store  = opcode == 7'b0100011,
       is_op     = opcode == 7'b0110011, is_op_imm = opcode == 7'b0010011,
       is_branch = opcode == 7'b1100011, is_fence  = opcode == 7'b0001111;
  wire is_jump = is_jal || is_jalr, is_access = is_load || is_store;

  wire sign = instruction[31];
  wire [31:0] i_immediate = {{20{sign}}, instruction[31:20]},
              s_immediate = {{20{sign}}, instruction[31:25], instruction[11:7]},
              u_immediate = {instruction[31:12], 12'b0};
  // Of a jump's distance, only as many bits matter as `pc` has.
  wire [12:0] b_immediate = {sign, instruction[7], instruction[30:25], instruction[11:8], 1'b0},
              j_immediate = {instruction[12], instruction[20], instruction[30:21], 1'b0};

  // Arithmetic. Whatever is not an operation or a branch needs a sum.
  reg [31:0] source1 = 0, source2 = 0;
  wire [31:0] sum, result;
  wire holds;
  alu alu(.a(is_lui ? 32'b0 : is_auipc ? {19'b0, pc} : source1),
          .b(is_op || is_branch ? source2 : is_lui || is_auipc ? u_immediate :
             is_store ? s_immediate : i_immediate),
          .funct3(is_op || is_op_imm || is_branch ? funct3 : 3'b0), .is_branch(is_branch),
          .subtracts(is_op && funct7[5]), .keeps_sign(funct7[5]),
          .sum(sum), .result(result), .holds(holds));

  wire [12:0] following = pc + 13'd4;
  wire [12:0] target = is_jalr ? sum[12:0] : pc + (is_jal ? j_immediate : b_immediate);
  wire jumps = is_jump || is_branch && holds;

  // There are no traps. What would cause one, ecall and ebreak too, stays in EXECUTE for ever.
  wire is_byte = funct3[1:0] == 0, is_half = funct3[1:0] == 1, is_word = funct3 == 2;
  wire is_shift = funct3[1:0] == 1;
  wire knows_funct7 = funct7 == 0 || funct7 == 7'b0100000 && (funct3 == 0 || funct3 == 5);
  wire is_known = is_lui || is_auipc || is_jal || is_jalr && funct3 == 0 ||
                  is_branch && funct3[2:1] != 1 || is_fence && funct3[2:1] == 0 ||
                  is_load && (is_byte || is_half || is_word) || is_store && funct3 <= 2 ||
                  is_op && knows_funct7 || is_op_imm && (!is_shift || knows_funct7);
  wire is_misaligned = is_access && (is_half && sum[0] || is_word && sum[1:0] != 0) ||
                       jumps && target[1];
  assign halted = state == EXECUTE && (!is_known || is_misaligned);
  wire executes = state == EXECUTE && !halted;

  wire [12:0] next_pc = !executes ? pc : jumps ? {target[12:2], 2'b0} : following;
  always @(posedge clk) begin
    pc <= next_pc;
    if (state == FETCH) state <= DECODE;
    else if (executes) state <= is_access ? FETCH : DECODE;
    else state <= EXECUTE;
  end
  assign address = executes && is_access ? sum : {19'b0, next_pc};

  // A store offers its value at every place in the word, and enables the bytes that it means.
  assign write_data = is_byte ? {4{source2[7:0]}} : is_half ? {2{source2[15:0]}} : source2;
  assign write_bytes = !(executes && is_store) ? 4'b0 :
                       is_byte ? 4'b0001 << sum[1:0] : is_half ? 4'b0011 << {sum[1], 1'b0} : 4'b1111;

  // A load's data take the instruction's place, so these keep what is still needed of it.
  reg [4:0] load_rd = 0;
  reg [2:0] load_funct3 = 0;
  reg [1:0] load_offset = 0;
  always @(posedge clk)
    {load_rd, load_funct3, load_offset} <= executes && is_load ? {rd, funct3, sum[1:0]} : 10'b0;
  wire [15:0] loaded_half = load_offset[1] ? read_data[31:16] : read_data[15:0];
  wire [7:0] loaded_byte = load_offset[0] ? loaded_half[15:8] : loaded_half[7:0];
  wire is_signed = !load_funct3[2];
  wire [31:0] loaded = load_funct3[1] ? read_data :
                       load_funct3[0] ? {{16{is_signed && loaded_half[15]}}, loaded_half} :
                                        {{24{is_signed && loaded_byte[7]}}, loaded_byte};

  // Register 0 is never written, so it stays 0, and serves as the destination of no result.
  wire has_result = is_lui || is_auipc || is_jump || is_op || is_op_imm;
  wire [4:0] destination = executes && has_result ? rd : load_rd;
  wire [31:0] value = state == FETCH ? loaded : is_jump ? {19'b0, following} : result;
  reg [31:0] x[0:31];
  integer i;
  initial for (i = 0; i < 32; i = i + 1) x[i] = 0;
  always @(posedge clk) begin
    source1 <= x[rs1];
    source2 <= x[rs2];
    if (destination != 0) x[destination] <= value;
  end
endmodule

// `funct3` chooses an operation, whose answer is `result`, or a branch's condition, which `holds` or not.
module alu (
  input [31:0] a, b,
  input [2:0] funct3,
  input is_branch, subtracts, keeps_sign,
  output [31:0] sum,
  output reg [31:0] result,
  output holds
);
  localparam [2:0] ADD = 0, SLL = 1, SLT = 2, SLTU = 3, XOR = 4, SRL = 5, OR = 6, AND = 7;

  // One adder does it all, since a - b is a + ~b + 1, and that carries unless a < b.
  wire negates = subtracts || is_branch || funct3 == SLT || funct3 == SLTU;
  wire carry;
  assign {carry, sum} = {1'b0, a} + {1'b0, negates ? ~b : b} + {32'b0, negates};
  wire is_below = !carry, is_less = a[31] != b[31] ? a[31] : is_below;

  wire [32:0] shifted_right = $signed({keeps_sign && a[31], a}) >>> b[4:0];
  always @*
    case (funct3)
      ADD:  result = sum;
      SLL:  result = a << b[4:0];
      SLT:  result = {31'b0, is_less};
      SLTU: result = {31'b0, is_below};
      XOR:  result = a ^ b;
      SRL:  result = shifted_right[31:0];
      OR:   result = a | b;
      AND:  result = a & b;
    endcase

  // beq, blt and bltu, and with bit 0 their opposites.
  assign holds = (!funct3[2] ? a == b : funct3[1] ? is_below : is_less) != funct3[0];
endmodule
