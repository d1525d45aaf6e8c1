// The steering of a scout with two whiskers. It drives straight on until one touches something.
// The wheels on the other side then stop, for that cycle and the next, which turns it away.
module steering(input clock, input left_whisker, right_whisker, output left_wheels, right_wheels);
  reg was_left = 0, was_right = 0;
  always @(posedge clock) begin
    was_left <= left_whisker;
    was_right <= right_whisker;
  end
  assign left_wheels = !(right_whisker || was_right);
  assign right_wheels = !(left_whisker || was_left);
endmodule
