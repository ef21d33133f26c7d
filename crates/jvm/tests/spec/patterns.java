// Patterns, their scope, and switch expressions (JLS 6.3, 14.30, 15.28).
//- Patterns.java
interface Pen { void write(); }
interface Ink { void write(); }
record Box<T>(T content) implements Holder<T> {}
interface Holder<T> {}
record Pair(Pen pen, Box<Ink> box) {}
class Use {
    Ink it;
    void take(Pen pen) {} void take(Ink ink) {} void take(long n) {} void take(Object any) {}

    void scope(Object any) {
        if (any instanceof Pen it) it.write(); else it.write();             //: Pen#write() Ink#write()
        it.write();                                                         //: Ink#write()
        take(any instanceof Pen it && it.hashCode() > 0 ? it : null);       //: Use#take(Pen)
        if (!(any instanceof Pen it) || it.equals(any)) return;
        it.write();                                                         //: Pen#write()
    }

    void records(Object any, Holder<Pen> holder, int n) {
        if (any instanceof Pair(var pen, Box(var ink))) { take(pen); take(ink); }   //: Use#take(Pen) Use#take(Ink)
        if (holder instanceof Box(var content)) content.write();            //: Pen#write()
        switch (any) {
            case Pen it when it.hashCode() > 0 -> it.write();               //: Pen#write()
            case Pair(Pen _, var box) -> take(box.content());               //: Use#take(Ink) Box#content()
            default -> it.write();                                          //: Ink#write()
        }
        take(switch (n) { case 1 -> it; default -> { Ink other = it; yield other; } });  //: Use#take(Ink)
        var size = switch (n) { case 1 -> 1; default -> 2L; };
        take(size);                                                         //: Use#take(long)
    }
}
