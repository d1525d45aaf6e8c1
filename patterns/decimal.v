// The source of decimal.vox: counts ticks from 0 to 9 and round again, and gives the digit's segments.
module decimal(input clock, input tick, output reg [6:0] segment, output carry, output strobe);
  reg [3:0] digit = 0;
  wire [3:0] next = carry ? 0 : digit + tick;

  assign carry = tick && digit == 9;
  assign strobe = 1; // once a cycle, with the segments

  always @(posedge clock) digit <= next;

  // Bit 0 is the top segment. They go clockwise from there, and bit 6 is the middle one.
  always @*
    case (next)
      0: segment = 7'b0111111;
      1: segment = 7'b0000110;
      2: segment = 7'b1011011;
      3: segment = 7'b1001111;
      4: segment = 7'b1100110;
      5: segment = 7'b1101101;
      6: segment = 7'b1111101;
      7: segment = 7'b0000111;
      8: segment = 7'b1111111;
      default: segment = 7'b1101111;
    endcase
endmodule
