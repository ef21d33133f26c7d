// Which declaration a call through a subtype binds to (JLS 8.4.8, 9.4.1).
//- Inheritance.java
interface Shape { double area(); default Shape grown() { return this; } static Shape unit() { return null; } }
interface Round extends Shape { Round grown(); double radius(); }
interface Sized { Object size(); }
interface Counted { Integer size(); }
interface Both extends Counted, Sized {}
class Plate { public double area() { return 1; } }
abstract class Disc extends Plate implements Round {}
abstract class Tray extends Plate { public abstract double area(); }
abstract class Board { public abstract double area(); }
abstract class RoundBoard extends Board implements Round {
    double twice() { return 2 * area(); }                   //: Shape#area()
}
abstract class RoundTray extends Tray implements Round {
    double twice() { return 2 * area(); }                   //: Tray#area()
}
interface IntSink { default void put(Integer n) {} }
class Sink<T> { public void put(T item) {} }
class Numbers extends Sink<Integer> implements IntSink {
    void add(Integer n) { put(n); }                         //: Sink#put(T)
}
interface Left { default void side() {} }
interface Right { default void side() {} }
class Middle implements Left, Right {
    public void side() { Right.super.side(); }              //: Right#side()
}
enum Level {
    LOW(1) { int cost() { return base(); } },               //: Level#<init>(int) Level#base()
    HIGH;                                                   //: Level#<init>()
    Level() { this(2); }                                    //: Level#<init>(int)
    Level(int n) {}
    int cost() { return 0; }
    int base() { return 0; }
}
class Use {
    <T extends Plate & Left> void f(Disc disc, Round round, Both both, T mixed, Object any) {
        disc.area();                                        //: Plate#area()
        round.area();                                       //: Shape#area()
        disc.grown().radius();                              //: Round#grown() Round#radius()
        both.size().intValue();                             //: Counted#size()
        Shape.unit().grown();                               //: Shape#unit() Shape#grown()
        mixed.area(); mixed.side();                         //: Plate#area() Left#side()
        ((Shape & Left) any).side();                        //: Left#side()
        Level.valueOf("LOW").cost();                        //: Level#valueOf(String) Level#cost()
        round.toString();
    }
}
