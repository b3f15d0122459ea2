// Throng's segment expressions. Run `go generate ./grammar` after any change.
//
// Every choice is settled by the next two tokens, so SLL prediction is exact
// and parsing is linear. Repetition is a loop, never recursion: only negation
// nests, and that is where depth is counted.
grammar Throng;

options { caseInsensitive = true; }

expression  : disjunction EOF ;
disjunction : terms+=parity (OR terms+=parity)* ;
parity      : terms+=conjunction (XOR terms+=conjunction)* ;
conjunction : terms+=negation (AND terms+=negation)* ;
negation locals [any built]
            : NOT negation | group | threshold | condition ;
group       : LPAREN disjunction RPAREN ;

threshold : (ATLEAST | EXACTLY) LPAREN NUMBER (COMMA terms+=vote)+ RPAREN ;
vote      : TEXT | disjunction ;

condition
    : named | segment | tags | users | aggregate | bucket | last | anniversary | near
    ;

named       : name test? ;
segment     : AT name ;
tags        : ALL LPAREN TEXT? RPAREN | ANY LPAREN TEXT RPAREN ;
users       : USERS LPAREN ids+=(NUMBER | TEXT) (COMMA ids+=(NUMBER | TEXT))* RPAREN ;
aggregate
    : ((COUNT | DAYS | SUM | STREAK) LPAREN name window? | CURRENT_STREAK LPAREN name)
      RPAREN comparison
    ;
bucket      : BUCKET LPAREN TEXT RPAREN comparison ;
last        : latest operator (latest | date) ;
latest      : LAST LPAREN name RPAREN ;
anniversary : ANNIVERSARY LPAREN name RPAREN NOT? window ;
near        : NEAR LPAREN name COMMA lat=NUMBER COMMA lon=NUMBER COMMA distance RPAREN ;
distance    : NUMBER UNIT | DISTANCE ;

// A bare name's BETWEEN is always a range: only the planner knows whether the
// name is an event, which would make it a window.
test       : operator value | NOT? (between | list | like | openWindow) | isNull ;
comparison : operator value | NOT? (between | list) ;
operator   : EQ | NE | LT | LE | GT | GE ;
between    : BETWEEN low=value AND high=value ;
list       : IN LPAREN values+=value (COMMA values+=value)* RPAREN ;
like       : LIKE TEXT ;
isNull     : IS NOT? NULL ;

window     : openWindow | BETWEEN from=date AND to=date ;
openWindow : IN (LAST | NEXT) period | (ON | SINCE | BEFORE) date ;
period     : NUMBER (DAY | DAYS | WEEKS) | PERIOD ;

value    : NUMBER | TEXT | TRUE | FALSE | bareDate ;
date     : TEXT | bareDate ;
bareDate : DATE | TODAY | YESTERDAY | period AGO ;

// Every word but AND, OR, XOR and NOT is also a name.
name
    : NAME | QUOTED_NAME | DISTANCE | PERIOD | UNIT
    | AGO | ALL | ANNIVERSARY | ANY | ATLEAST | BEFORE | BETWEEN | BUCKET | COUNT
    | CURRENT_STREAK | DAY | DAYS | EXACTLY | FALSE | IN | IS | LAST | LIKE | NEAR
    | NEXT | NULL | ON | SINCE | STREAK | SUM | TODAY | TRUE | USERS | WEEKS | YESTERDAY
    ;

AND : 'and' | '&' | '&&' ;
OR  : 'or' | '|' | '||' ;
XOR : 'xor' | '^' ;
NOT : 'not' | '!' ;

EQ : '=' | '==' ;
NE : '!=' | '<>' ;
LT : '<' ;
LE : '<=' ;
GT : '>' ;
GE : '>=' ;

LPAREN : '(' ;
RPAREN : ')' ;
COMMA  : ',' ;
AT     : '@' ;

AGO            : 'ago' ;
ALL            : 'all' ;
ANNIVERSARY    : 'anniversary' ;
ANY            : 'any' ;
ATLEAST        : 'atleast' ;
BEFORE         : 'before' ;
BETWEEN        : 'between' ;
BUCKET         : 'bucket' ;
COUNT          : 'count' ;
CURRENT_STREAK : 'current_streak' ;
DAY            : 'day' ;
DAYS           : 'days' ;
EXACTLY        : 'exactly' ;
FALSE          : 'false' ;
IN             : 'in' ;
IS             : 'is' ;
LAST           : 'last' ;
LIKE           : 'like' ;
NEAR           : 'near' ;
NEXT           : 'next' ;
NULL           : 'null' ;
ON             : 'on' ;
SINCE          : 'since' ;
STREAK         : 'streak' ;
SUM            : 'sum' ;
TODAY          : 'today' ;
TRUE           : 'true' ;
UNIT           : 'm' | 'km' | 'mi' ;
USERS          : 'users' ;
WEEKS          : 'week' 's'? ;
YESTERDAY      : 'yesterday' ;

// The longest match wins and then the earliest rule, so 18 is a number and
// 18-25 a name.
DATE     : Digit Digit Digit Digit '-' Digit Digit '-' Digit Digit ;
NUMBER   : [+\-]? Decimal ('e' [+\-]? Digit+)? ;
DISTANCE : Decimal UNIT ;
PERIOD   : Digit+ (DAY | DAYS | WEEKS) ;

// The lexer sees every letter, digit and mark outside ASCII as '_', and every
// kind of white space as one of those below: see source.go.
NAME        : [a-z0-9_:.\-]+ ;
QUOTED_NAME : '`' (~'`' | '``')* '`' ;
TEXT        : '\'' (~'\'' | '\'\'')* '\'' | '"' (~'"' | '""')* '"' ;

SPACE   : [ \t\r\n\f\u000B]+ -> skip ;
COMMENT : '#' ~[\r\n]* -> skip ;

// No rule accepts this, so a stray character is reported, never dropped.
STRAY : . ;

fragment Decimal : Digit+ ('.' Digit*)? | '.' Digit+ ;
fragment Digit   : [0-9] ;
