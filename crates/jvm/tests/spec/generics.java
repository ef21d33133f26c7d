// Members of parameterized types, capture, raw types and inference (JLS 4.5, 4.8, 5.1.10, 18).
//- Generics.java
import java.util.*;

class Animal { void feed() {} }
class Cat extends Animal { void purr() {} }
class Dog extends Animal {}
class Cage<T extends Animal> {
    T pet;
    Cage() {}
    Cage(T pet) {}
    T get() { return pet; }
    List<Cat> cats() { return null; }
    class Door { T behind() { return pet; } }
    Door door() { return null; }
}
class CatCage extends Cage<Cat> {
    void f(Door door) { door.behind().purr(); }             //: Cage.Door#behind() Cat#purr()
}
abstract class Builder<B extends Builder<B>> { abstract B name(); }
abstract class CatBuilder extends Builder<CatBuilder> { abstract Cat build(); }
interface Use {
    <T> T either(T a, T b);
    <T extends Animal> T any();
    <T extends Comparable<T>> T least(Collection<? extends T> items);
    <T> T first(List<T> items);
    void cages(List<Cage<?>> cages);
    <T> T load(Class<T> type);
    void take(Object any); void take(Animal animal); void take(Cat cat);

    default void members(Cage<Cat> cats, Cage<?> some, Cage raw, List<? extends Cat> list, List<? super Cat> sink) {
        cats.pet.purr();                                    //: Cat#purr()
        cats.door().behind().purr();                        //: Cage#door() Cage.Door#behind() Cat#purr()
        take(some.get());                                   //: Use#take(Animal) Cage#get()
        take(raw.get());                                    //: Use#take(Animal) Cage#get()
        take(raw.cats().get(0));                            //: Use#take(Object) Cage#cats()
        take(list.get(0));                                  //: Use#take(Cat)
        take(sink.get(0));                                  //: Use#take(Object)
        for (var cat : list) cat.purr();                    //: Cat#purr()
    }

    default void inference(Cat cat, Dog dog, List raw, CatBuilder builder, Builder<?> unknown, boolean flag) {
        take(either(cat, cat));                             //: Use#take(Cat) Use#either(T,T)
        take(either(cat, dog));                             //: Use#take(Animal) Use#either(T,T)
        take(either(cat, null));                            //: Use#take(Cat) Use#either(T,T)
        take(this.<Animal>either(cat, cat));                //: Use#take(Animal) Use#either(T,T)
        take(any());                                        //: Use#take(Cat) Use#any()
        any().feed();                                       //: Use#any() Animal#feed()
        take(first(raw));                                   //: Use#take(Object) Use#first(List)
        first(Arrays.asList(cat, dog)).feed();              //: Use#first(List) Animal#feed()
        load(Cat.class).purr();                             //: Use#load(Class) Cat#purr()
        load(cat.getClass()).purr();                        //: Use#load(Class) Cat#purr()
        least(List.of("a")).length();                       //: Use#least(Collection)
        new Cage<>(cat).get().purr();                       //: Cage#<init>(T) Cage#get() Cat#purr()
        builder.name().build();                             //: Builder#name() CatBuilder#build()
        unknown.name().name();                              //: Builder#name() Builder#name()
        cages(new ArrayList<Cage<? extends Animal>>());     //: Use#cages(List)
        (flag ? cat : dog).feed();                          //: Animal#feed()
        Cage<Cat> cage = new Cage<>() {                     //: Cage#<init>()
            void own() { get().purr(); }                    //: Cage#get() Cat#purr()
        };
    }
}
