#!/bin/sh
# The names of C++: how a function's two names are joined, and how a long name is shortened.
# shellcheck disable=SC2016,SC2119 # the dollar signs are symbols', and `imported` needs no option
. tests/cli/traces.sh

# joins SOURCE_NAME SYMBOL, and apart likewise.
joins() {
    { span InstantiateFunction 0 1 "$1" && span OptFunction 1 3 "$2"; } | imported
    same "$(records '.wall_ns')" '0; 3000'
}

apart() {
    { span InstantiateFunction 0 1 "$1" && span OptFunction 1 3 "$2"; } | imported
    same "$(records '.wall_ns')" '0; 1000; 2000'
}

a_name_that_fits_two_functions_joins_neither() {
    {
        span ParseFunctionDefinition 0 1 f
        span ParseFunctionDefinition 1 2 g
        span ParseFunctionDefinition 2 3 g
        span ParseFunctionDefinition 3 4 unused
        span 'CodeGen Function' 4 6 f
        span OptFunction 10 20 _Z1fi
        span OptFunction 20 50 _Z1fd
        span OptFunction 50 51 g
    } | imported
    kernels_are 'a 8; f 2; f(double) 30; f(int) 10; g 1'
}

# twice EVENT SOURCE_NAME SYMBOL KERNELS
twice() {
    { span "$1" 0 1 "$2" && span "$1" 1 3 "$2" && span OptFunction 3 7 "$3"; } | imported
    kernels_are "$4"
}

# is_called SYMBOL NAME
is_called() {
    span OptFunction 0 1 "$1" | imported
    same "$(records 'select(.outer).kernel')" "$2"
    lacks err mangled
}

needs_llvm() { [ -n "$(sed -n 2p "$BUILD/demangler.flags")" ] || skip "the command was built without LLVM"; }
with_llvm() { needs_llvm && "$@"; }

a_symbol_that_cannot_be_read_is_counted() {
    for symbol in _Znot_mangled _RNot_mangled _RIs_not_mangled '?not_mangled'; do
        span OptFunction 0 1 "$symbol" | imported
        has err '1 name stayed mangled'
    done
    span OptFunction 0 1 '??@a6a285da2eea70dba6b578022be61d81@' | imported
    lacks err mangled
}

a_namespace_that_the_front_end_writes_is_not_inline() {
    { span InstantiateFunction 0 1 a::f && span InstantiateFunction 1 3 a::b::g && span OptFunction 3 7 _ZN1a1b1fEv; } | imported
    kernels_are 'a 0; a::b::f() 4; a::b::g 2; a::f 1'
}

an_outermost_namespace_is_inline_only_if_the_trace_has_every_function() {
    { span 'CodeGen Function' 0 1 f && span OptFunction 1 3 _ZN1n1fEv && total 'CodeGen Function' 1; } | imported
    kernels_are 'a 0; n::f() 3'
    sed -i 's/"count":1/"count":2/' a.json
    run import a.json -o log
    kernels_are 'a 0; f 1; n::f() 2'
}

each_instance_goes_with_its_own_symbol() {
    {
        span InstantiateFunction 0 1 'T<int>::f' && span InstantiateFunction 1 3 'T<int, char>::f'
        span OptFunction 10 20 _ZN1TIJiEE1fEv && span OptFunction 20 40 _ZN1TIJicEE1fEv
        span InstantiateFunction 40 44 "v<'a'>" && span InstantiateFunction 44 52 'v<7>'
        span OptFunction 100 200 _Z1vILc97EEvv && span OptFunction 200 400 _Z1vILi7EEvv
    } | imported
    same "$(records 'select(.outer).wall_ns / 1000')" '104; 11; 208; 22'
}

instances_that_differ_only_in_an_enumerator_join_neither() {
    {
        span InstantiateFunction 0 1 'f<E::left>' && span InstantiateFunction 1 3 'f<E::right>'
        span OptFunction 10 20 _Z1fIL1E1EEvv && span OptFunction 20 40 _Z1fIL1E10EEvv
    } | imported
    same "$(records 'select(.outer).wall_ns / 1000')" '1; 10; 2; 20'
}

# in_a_coarse_trace SOURCE_NAME SYMBOL TIMES: granularity has dropped other names.
in_a_coarse_trace() {
    { span InstantiateFunction 0 1 "$1" && span OptFunction 1 3 "$2" && total 'CodeGen Function' 0; } | imported
    same "$(records 'select(.outer).wall_ns / 1000')" "$3"
}

a_bare_name_joins_nothing_in_a_coarse_trace() {
    { span ParseFunctionDefinition 0 1 f && span OptFunction 1 3 _Z1fv && total 'CodeGen Function' 0; } | imported
    kernels_are 'a 1; f() 2'
}

a_thunk_is_not_its_function() {
    { span 'CodeGen Function' 0 1 S::f && span OptFunction 1 3 _ZN1S1fEv && span OptFunction 3 7 _ZThn8_N1S1fEv; } | imported
    kernels_are 'S::f() 3; a 0; non-virtual thunk to S::f() 4'
}

# ---- Shortening ----

# kernels_named NAME... writes the file `log`, with the first kernel the slowest.
kernels_named() {
    ns=1000
    for name; do
        jq -cn --arg name "$name" --argjson ns $((ns -= 1)) '{v: 1, kernel: $name, pid: 1, wall_ns: $ns,
            timers: [{id: "ParseDeclarationOrFunctionDefinition", calls: 1, total_ns: $ns, self_ns: $ns}]}'
    done >log
}

widest_line() { jq -Rs '[split("\n")[] | rtrimstr("\r") | length] | max' out; }

# on_a_terminal COLUMNS ARGUMENTS
on_a_terminal() {
    NO_COLOR=1 script -qec "stty cols $1; tickslot $2" /dev/null >out
    [ "$(widest_line)" -le "$1" ] || fail "$(widest_line) columns: $(cat out)"
}

instance() {
    string='std::basic_string<char, std::char_traits<char>, std::allocator<char>>'
    echo "std::pair<$string, bool> lib::detail::table<$string, std::map<$string, std::vector<$1>>, $string, $2>::insert<$string>($string const&) const"
}

like_names_show_where_they_differ() {
    kernels_named "$(instance Shape left)" "$(instance Colour left)" "$(instance Shape right)" short
    if [ "$1" = file ]; then run outliers log; else on_a_terminal "$1" 'outliers log'; fi
    [ "$(widest_line)" -le 160 ] || fail "$(cat out)"
    for row in 'Shape.*left' Colour 'Shape.*right'; do has out "$row.*::insert"; done
    has out ' short'
    run outliers --json log
    is '.rows[1].kernel' "$(instance Colour left)"
}

a_path_keeps_its_file_and_the_folder_that_differs() {
    deep=$(printf 'a_folder/%.0s' $(seq 20))
    kernels_named "/$deep/debug/$deep/scene.frag" "/$deep/release/$deep/scene.frag" "/$deep/$deep/other.frag"
    run outliers log
    has out 'debug.*/scene.frag$'
    has out 'release.*/scene.frag$'
    has out '….*/other.frag$'
}

every_command_fits() {
    kernels_named "$(instance Shape left)" "$(instance Colour left)" "$(printf '名%.0s' $(seq 200))" "$(printf 'x%.0s' $(seq 300))"
    for command in report 'report --flat' 'outliers --group-by name' "show '*'" 'diff --top all log'; do
        on_a_terminal "$1" "$command log || :"
        iconv -f UTF-8 -t UTF-16 out >/dev/null
        has out '…'
    done
}

check joins f f
check joins 'std::vector<int>::push_back' _ZNSt6vectorIiSaIiEE9push_backEOi
check joins 'std::vector<std::vector<int>>::size' _ZNKSt6vectorIS_IiSaIiEESaIS1_EE4sizeEv
check joins 'twice<const char *>' _Z5twiceIPKcET_S2_
check joins 'at<3UL>' _Z2atILm3EEvv
check joins 'S::operator()' _ZN1SclEi
check joins 'S::operator bool' _ZN1ScvbEv
check joins 'operator<<int>' _ZltIiEb1ST_
check joins 'S::~S' _ZN1SD2Ev
check joins '(anonymous namespace)::f' _ZN12_GLOBAL__N_11fEv
check joins name _Z4nameB5cxx11v
check joins 'std::list<int>::clear' _ZNSt7__cxx114listIiSaIiEE5clearEv
check apart 'twice<char *>' _Z5twiceIPKcET_S2_
check apart 'twice<int>' _Z5twiceIjET_S0_
check apart 'two<int, int>' _Z3twoIicEvv
check apart f _ZN1n1fEv
check apart f _Znot_mangled
check a_name_that_fits_two_functions_joins_neither
check twice 'CodeGen Function' f _Z1fi 'a 0; f 3; f(int) 4'
check twice InstantiateFunction 'T<int>::T' _ZN1TIiEC2Ei 'T<int>::T 3; T<int>::T(int) 4; a 0'
check twice 'CodeGen Function' 'T<int>::T' _ZN1TIiEC2Ei 'T<int>::T(int) 7; a 0'
check twice 'CodeGen Function' 'T::~T' _ZN1TD2Ev 'T::~T() 7; a 0'
check joins std::f _ZNSt3__11fEv
check joins __1 _Z3__1v
check joins fmt::format _ZN3fmt3v126formatEv
check joins 'fmt::detail::put<fmt::buffer<>>' _ZN3fmt3v126detail3putINS0_6bufferIcEEEEvv
check joins 'f<E::left>' _Z1fIL1E1EEvv
check joins 'f<true, -3>' _Z1fILb1ELin3EEvv
check joins 'f<std::ostream &>' _Z1fIRSt13basic_ostreamIcSt11char_traitsIcEEEvv
check joins 'call<const (lambda at a.cpp:1:2) &>' '_Z4callIRKZ3useiE3$_0Evv'
check joins 'same<Local>' _Z4sameIZNK1S1fEvE5LocalEvv
check joins 'use(size_t)::(lambda)::operator()' '_ZZ3usemENK3$_0clEi'
check joins 'g(int)::(anonymous class)::operator()' _ZZ1gIiEvT_ENKUlvE_clEv
check joins 'S::operator<<' _ZN1SlsEi
check joins 'S::operator->' _ZN1SptEv
check joins 'S::operator[]' _ZN1SixEi
check joins 'S::operator,' _ZN1ScmEi
check joins 'S::operator<=<int>' _ZN1SleIiEEbT_
check joins 'S::operator><int>' _ZN1SgtIiEEbT_
check joins 'e<E::low>' _Z1eIL1En1EEiv
check joins 'sh<(short)-2>' _Z2shILsn2EEiv
check joins 'arr<int[3]>' _Z3arrIA3_iEiv
check joins 'arr<int (*)(int, char)>' _Z3arrIPFiicEEiv
check joins 'ar<S *>' _Z2arIP1SEDTclptfp_1mEET_
check with_llvm joins 'lt<1>' _Z2ltILi1EE1BIXltT_Li3EEEv
check with_llvm joins 'le<1>' _Z2leILi1EE1BIXleT_Li3EEEv
check with_llvm joins 'gt<1>' _Z2gtILi1EE1BIXgtT_Li3EEEv
check with_llvm joins 'shl<1>' _Z3shlILi1EE1BIXnelsT_Li3ELi0EEEv
check apart 'sh<(short)-2>' _Z2shILsn3EEiv
check apart 'f<-1>' _Z1fIL1E1EEvv
check joins f _ZL1fv.llvm.123456
check apart 'f<int>' _Z1fIJicEEvv
check apart f _Z1fIiEvv
check with_llvm joins 'n::f<3>' _ZN1n1fITnDaLi3EEEvv
check with_llvm joins n::f '?f@n@@YAHH@Z'
check with_llvm joins 'vec<S>::vec' '??0?$vec@US@@@@QEAA@XZ'
check with_llvm joins 'same<unsigned long long>' '??$same@_K@@YA_K_K@Z'
check with_llvm joins 'use(int)::(lambda)::operator()' '??R<lambda_0>@?0??use@@YAHH@Z@QEBA?A?<auto>@@H@Z'
check with_llvm joins 'V<int>::~V' '??1?$V@H@@QAE@XZ'
check with_llvm joins 'V<int>::V<char>' '??$?0D@?$V@H@@QAE@D@Z'
check with_llvm joins 'V<int>::put<int>' '??$put@H@?$V@H@@QAEHXZ'
check with_llvm joins 'V<int>::I<int>::I' '??0?$I@H@?$V@H@@QAE@XZ'
check with_llvm joins '(anonymous namespace)::anon' '?anon@?A0x969A914F@@YAHXZ'
check with_llvm joins 'e<E::low>' '??$e@$0?0@@YAHXZ'
check with_llvm joins 'arr<B<true>>' '??$arr@U?$B@$00@@@@YAHXZ'
check with_llvm is_called _RNvCs1234_7mycrate3foo mycrate::foo
check with_llvm is_called '\u0001?f@n@@YAHH@Z' 'int __cdecl n::f(int)'
check is_called _ZL1fv.llvm.123456 'f()'
check a_symbol_that_cannot_be_read_is_counted
check a_namespace_that_the_front_end_writes_is_not_inline
check an_outermost_namespace_is_inline_only_if_the_trace_has_every_function
check each_instance_goes_with_its_own_symbol
check instances_that_differ_only_in_an_enumerator_join_neither
check in_a_coarse_trace fmt::format _ZN3fmt3v126formatEv 3
check in_a_coarse_trace 'std::vector<int>::push_back' _ZNSt6vectorIiSaIiEE9push_backEOi 3
check in_a_coarse_trace app::run _ZN3app6detail3runEv '1; 2'
check in_a_coarse_trace geo::length _ZN3geo4Vec36lengthEv '1; 2'
check in_a_coarse_trace 'T<int>::f' _ZN1TIJicEE1fEv '1; 2'
check apart 'P<8>::run' _ZN1PILi8EE4Impl3runEv
check a_bare_name_joins_nothing_in_a_coarse_trace
check a_thunk_is_not_its_function
for width in file 80 120; do check like_names_show_where_they_differ $width; done
check a_path_keeps_its_file_and_the_folder_that_differs
for width in 80 132; do check every_command_fits $width; done
finish
