// Scope, shadowing, imports and access (JLS 6, 7.5, 15.12.1).
//- lib/Base.java
package lib;
public class Base {
    public static class Part { public void fit() {} }
    public Base() {}
    protected Base(String name) {}
    public Base(Object any) {}
    public void show(Object any) {}
    protected void show(String text) {}
    void show(Integer number) {}
    private void secret() {}
    private Part hidden;
    public static void util(Object any) {}
    public static final Part SHARED = null;
}
//- lib/Tools.java
package lib;
public class Tools {
    public static void util(String text) {}
    public static void tool() {}
}
//- app/Heir.java
package app;
import static lib.Base.*;
import static lib.Tools.tool;
import static lib.Tools.*;
import lib.Base;

class Outer {
    static class Thing { void fit() {} }
    Thing hidden;
    void secret() {}
    void show(int a, int b) {}
    void outerOnly() {}

    class Heir extends Base {
        Heir() { super("a"); }                  //: Base#<init>(String)
        void f(Base other, Heir kin, Part part) {
            show("a");                          //: Base#show(String)
            show(1);                            //: Base#show(Object)
            other.show("a");                    //: Base#show(Object)
            kin.show("a");                      //: Base#show(String)
            super.show("a");                    //: Base#show(String)
            secret();                           //: Outer#secret()
            outerOnly();                        //: Outer#outerOnly()
            Outer.this.show(1, 2);              //: Outer#show(int,int)
            hidden.fit();                       //: Outer.Thing#fit()
            part.fit();                         //: Base.Part#fit()
            new Base("a");                      //: Base#<init>(Object)
            new Base("a") {};                   //: Base#<init>(String)
        }
    }

    void imports(Outer outer) {
        tool();                                 //: Tools#tool()
        util("a");                              //: Tools#util(String)
        util(1);                                //: Base#util(Object)
        SHARED.fit();                           //: Base.Part#fit()
        lib.Tools.tool();                       //: Tools#tool()
        outer.new Heir().f(null, null, null);   //: Outer.Heir#<init>() Outer.Heir#f(Base,Heir,Part)
    }

    void locals(Object any) {
        class Thing { Thing again() { return this; } void fit() {} }
        new Thing().again().fit();              //: Outer.Thing~2#<init>() Outer.Thing~2#again() Outer.Thing~2#fit()
        { Part hidden = null; hidden.fit(); }   //: Base.Part#fit()
        hidden.fit();                           //: Outer.Thing#fit()
        Part Base = null;
        Base.fit();                             //: Base.Part#fit()
        new Object() { void own() { Base.fit(); } }.own();  //: Base.Part#fit() Outer.<anon:1>#own()
    }
}
//- lib/Kinds.java
package lib;
public interface Kinds {
    record Part(int size) {}
    class Derived extends Base {}
}
//- app/OnDemand.java
package app;
import lib.Kinds.Derived.*;
import static lib.Kinds.*;
class OnDemand {
    int f() { return new Part(1).size(); }      //: Kinds.Part#<init>(int) Kinds.Part#size()
}
//- app/Hidden.java
package app;
class Hidden {
    interface Entry { void own(); }
    interface Table { interface Entry {} }
    static class Cache implements Table { private class Entry {} }
    static class Mine extends Cache {
        void f(Entry entry) { entry.own(); }    //: Hidden.Entry#own()
    }
}
//- app/Selfish.java
package app;
import static app.Selfish.*;
import lib.*;
class Selfish extends Base {
    void f(Part part) { part.fit(); }           //: Base.Part#fit()
}
