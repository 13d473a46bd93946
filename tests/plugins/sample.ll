; Functions that passes delete, replace and visit together. Each comment gives the size.

; 2: inlined, and then deleted
define internal i32 @helper(i32 %x) {
  %y = add i32 %x, 1
  ret i32 %y
}

; 3: replaced by a function without the second parameter
define internal i32 @narrowed(i32 %x, i32 %unused) noinline {
  %y = mul i32 %x, %x
  %z = xor i32 %y, 5
  ret i32 %z
}

; 4
define i32 @_ZN5space6callerEi(i32 %x) {
  %a = call i32 @helper(i32 %x)
  %b = call i32 @narrowed(i32 %a, i32 %x)
  %c = add i32 %a, %b
  ret i32 %c
}

; 6: its loop is deleted
define void @idle() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, 1000
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; 2 each: a cycle of calls
define void @ping() noinline {
  call void @pong()
  ret void
}

define void @pong() noinline {
  call void @ping()
  ret void
}

; 1 each: no names
define void @0() {
  ret void
}

define void @1() {
  ret void
}
