// Runs computer.v in a Verilog simulator, from the folder patterns/, and prints what it does.
//   +cycles=N       for how long, unless it halts
//   +program=FILE   a .hex file to load over the game
//   +presses=FILE   lines of a cycle and the buttons that are down in it, as a number
//   +dump=FILE      where to write the memory at the end
module bench;
  reg clk = 0;
  reg [4:0] buttons = 0;
  wire [23:0] pixels;
  wire [3:0] row;
  wire draw, halted;
  computer machine(.clk(clk), .left(buttons[0]), .right(buttons[1]), .up(buttons[2]), .down(buttons[3]),
                   .space(buttons[4]), .char(), .print(), .pixels(pixels), .row(row), .draw(draw),
                   .halted(halted));

  reg [8*1024-1:0] path;
  integer cycle, cycles, presses = 0, next_press = -1, next_buttons;
  task read_press;
    if ($fscanf(presses, "%d %d", next_press, next_buttons) != 2) next_press = -1;
  endtask

  initial begin
    #1 if (!$value$plusargs("cycles=%d", cycles)) cycles = 1000;
    if ($value$plusargs("program=%s", path)) $readmemh(path, machine.ram);
    if ($value$plusargs("presses=%s", path)) begin
      presses = $fopen(path, "r");
      read_press;
    end
    for (cycle = 0; cycle < cycles && !halted; cycle = cycle + 1) begin
      buttons = cycle == next_press ? next_buttons[4:0] : 0;
      if (cycle == next_press) read_press;
      if (draw) $display("draw %0d %0d %0d", cycle, row, pixels);
      #1 clk = 1;
      #1 clk = 0;
    end
    if (halted) $display("halted at %0d", machine.cpu.pc);
    if ($value$plusargs("dump=%s", path)) $writememh(path, machine.ram);
    $finish;
  end
endmodule
