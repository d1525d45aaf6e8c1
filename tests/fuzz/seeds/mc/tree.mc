[M2] (wwsim)
#R WireWorld
#G 3
1 2 1 0 3
1 3 3 0 0
2 1 2 0 1
3 3 0 0 3
