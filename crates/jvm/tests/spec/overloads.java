// The three phases of overload resolution, and the most specific method (JLS 15.12.2).
//- Overloads.java
import java.util.*;

interface O {
    void num(long n); void num(Integer n); void num(Object n); void num(int... n);
    void small(char c); void small(int n); void small(double d);
    void ref(Object o); void ref(CharSequence s); void ref(String s); void ref(char[] s);
    void all(Object... xs); void all(String... xs); void all(int first, String... xs);
    void list(Collection<String> xs); <T> void list(List<T> xs);
    <T> void gen(T t); <T extends Number> void gen(T t, int n); void gen(String s, int n);
    int LIMIT = 9;

    default void phases(Integer boxed, Long wide, short s, byte b, char c, boolean flag) {
        num(1);                         //: O#num(long)
        num(boxed);                     //: O#num(Integer)
        num(wide);                      //: O#num(Object)
        num(1.5);                       //: O#num(Object)
        num();                          //: O#num(int[])
        num(1, 2);                      //: O#num(int[])
        small(s);                       //: O#small(int)
        small(b);                       //: O#small(int)
        small(c);                       //: O#small(char)
        small(c + 1);                   //: O#small(int)
        small(1L);                      //: O#small(double)
        small(boxed);                   //: O#small(int)
        small(flag ? c : 0);            //: O#small(char)
        small(flag ? c : LIMIT);        //: O#small(char)
        small(flag ? c : boxed);        //: O#small(int)
        small(c += 1);                  //: O#small(char)
        small(c << 1L);                 //: O#small(int)
    }

    default void specific(StringBuilder text, List<String> names, Set<String> set, List raw, boolean flag) {
        ref("a");                       //: O#ref(String)
        ref(text);                      //: O#ref(CharSequence)
        ref(1 + "a");                   //: O#ref(String)
        ref(names);                     //: O#ref(Object)
        ref(new char[0].clone());       //: O#ref(char[])
        ref(flag ? text : "a");         //: O#ref(CharSequence)
        ref(flag ? null : "a");         //: O#ref(String)
        ref(names.get(0));              //: O#ref(String)
        ref(raw.get(0));                //: O#ref(Object)
        all("a", "b");                  //: O#all(String[])
        all("a", 1);                    //: O#all(Object[])
        all(new String[0]);             //: O#all(String[])
        list(set);                      //: O#list(Collection)
        list(List.of(1));               //: O#list(List)
        list(new HashSet<>());          //: O#list(Collection)
        gen(1, 1);                      //: O#gen(T,int)
        gen("a", 1);                    //: O#gen(String,int)
    }
}
