// Lambdas and method references take their types from their target (JLS 15.13, 15.27, 18.5.2).
//- Lambdas.java
import static java.util.stream.Collectors.*;
import java.util.*;
import java.util.concurrent.Callable;
import java.util.function.*;

interface Town { String name(); }
interface Person { Town town(); int age(); List<Person> friends(); static Person of(String name) { return null; } static Person of(int id) { return null; } }
class Card { Card() {} Card(Person person) {} Card(Town town) {} void print() {} }
interface Use {
    void run(Runnable task); <T> T run(Callable<T> task);
    void score(ToIntFunction<Person> f); void score(Function<Person, Object> f);
    void each(Consumer<Person> f); void each(BiConsumer<Person, Town> f);
    void say(Person person); void say(Town town);

    default void shapes(Person person) {
        run(() -> person.town()).name();                        //: Use#run(Callable) Person#town() Town#name()
        run(() -> say(person));                                 //: Use#run(Runnable) Use#say(Person)
        run(() -> { person.town(); });                          //: Use#run(Runnable) Person#town()
        run(() -> { throw new Error(); });                      //: Use#run(Callable)
        run(person::town);                                      //: Use#run(Callable) Person#town()
        score((Person p) -> p.age());                           //: Use#score(ToIntFunction) Person#age()
        score(Person::town);                                    //: Use#score(Function) Person#town()
        score(Person::age);                                     //: Use#score(ToIntFunction) Person#age()
        each(p -> say(p));                                      //: Use#each(Consumer) Use#say(Person)
        each((p, t) -> say(t));                                 //: Use#each(BiConsumer) Use#say(Town)
        each(this::say);                                        //: Use#each(Consumer) Use#say(Person)
        Object cast = (Consumer<Town>) t -> say(t);             //: Use#say(Town)
        Function<Person, Consumer<Town>> curried = p -> t -> { say(p); say(t); };   //: Use#say(Person) Use#say(Town)
    }

    default Supplier<Consumer<Town>> returned(boolean flag) {
        return () -> { return flag ? t -> t.name() : this::say; };   //: Town#name() Use#say(Town)
    }

    default void streams(List<Person> people, Map<Town, Person> mayors) {
        people.stream().map(p -> p.town()).forEach(t -> say(t));                //: Person#town() Use#say(Town)
        people.stream().flatMap(p -> p.friends().stream()).forEach(this::say);  //: Person#friends() Use#say(Person)
        people.stream().map(Card::new).forEach(Card::print);                    //: Card#<init>(Person) Card#print()
        List.of("a").stream().map(Person::of).findFirst().get().age();          //: Person#of(String) Person#age()
        people.sort(Comparator.comparing(p -> p.town().name()));                //: Person#town() Town#name()
        people.sort(Comparator.comparing(Person::age).thenComparing(p -> p.age()));   //: Person#age() Person#age()
        people.stream().collect(groupingBy(p -> p.town(), mapping(p -> new Card(p), toList())))  //: Person#town() Card#<init>(Person)
            .forEach((town, cards) -> { say(town); cards.get(0).print(); });    //: Use#say(Town) Card#print()
        people.stream().collect(toMap(p -> p.age(), p -> p, (a, b) -> a.age() > 0 ? a : b, TreeMap::new))  //: Person#age() Person#age()
            .firstEntry().getValue().town();                                    //: Person#town()
        mayors.entrySet().stream().map(Map.Entry::getKey).forEach(this::say);   //: Use#say(Town)
        people.stream().toArray(Person[]::new)[0].age();                        //: Person#age()
        people.stream().collect(toCollection(ArrayDeque::new)).peek().age();    //: Person#age()
    }
}
