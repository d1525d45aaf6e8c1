// Kept from version 0.3.0: a memory of each kind.
module kept(input clk, input step, output reg [7:0] letter = 0, output odd);
  (* ram_style = "block" *) reg [7:0] ram[0:3];
  (* ram_style = "logic" *) reg [1:0] seen[0:1];
  reg [1:0] at = 0;
  initial begin
    ram[0] = "H"; ram[1] = "A"; ram[2] = "L"; ram[3] = " ";
    seen[0] = 0; seen[1] = 0;
  end
  always @(posedge clk)
    if (step) begin
      letter <= ram[at];
      ram[at] <= ram[at] + 8'd1;
      seen[at[0]] <= seen[at[0]] + 2'd1;
      at <= at + 2'd1;
    end
  assign odd = seen[at[0]][0];
endmodule
