// The source of compact-multiplier.vox.
module compact_multiplier #(parameter WIDTH = 8) (input [WIDTH-1:0] a, b, output [2*WIDTH-1:0] p);
  assign p = a * b;
endmodule
