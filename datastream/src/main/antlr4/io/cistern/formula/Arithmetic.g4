// The formulas of tariffs and datastreams. Powers bind tighter than signs, and to the right.
grammar Arithmetic;

formula : sum EOF ;
sum     : product (operators+=('+' | '-') product)* ;
product : signed (operators+=('*' | '/') signed)* ;
signed  : sign=('+' | '-') signed | atom (('^' | '**') signed)? ;

atom
    : NUMBER                        # number
    | NAME '(' sum (',' sum)* ')'   # call
    | NAME                          # name
    | QUOTED                        # quoted
    | '(' sum ')'                   # group
    ;

NUMBER : ([0-9]+ ('.' [0-9]*)? | '.' [0-9]+) ([eE] [+-]? [0-9]+)? ;
NAME   : [\p{L}_] [\p{L}0-9_.]* ;
QUOTED : '"' ~["\r\n]+ '"' | '`' ~[`\r\n]+ '`' ;
SPACE  : [ \t\r\n\u00A0]+ -> skip ;
OTHER  : . ;
