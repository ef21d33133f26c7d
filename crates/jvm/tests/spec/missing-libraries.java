// Without a library's signatures, a call is bound only where nothing unknown could change the choice.
//- app/Use.java
package app;
import com.vendor.Job;
import com.vendor.Pump;
import com.vendor.Valve;
import java.util.*;

class Tank { void flush() {} }
class Twice {}
class Twice { void second() {} }
class Nightly extends Job {
    void own() {}
    void f() { own(); schedule(); }                         //: Nightly#own() Job#schedule(?)
}
interface Stoppable { void stop(); }
abstract class Hourly extends Job implements Stoppable {}
class Backup extends Hourly {
    public void stop() { super.stop(); }                    //: Job#stop(?)
}
interface Use {
    void one(Tank tank);
    void two(Tank tank); void two(String name);
    void part(Pump pump); void part(Valve valve); void part(Tank tank);
    Tank same(int n); Tank same(String s);
    void any(Object any);
    <T> T id(T value);

    default void f(Pump pump, Nightly nightly, List<Tank> tanks, Generated generated) {
        pump.start();                                       //: Pump#start(?)
        pump.tank().flush();                                //: Pump#tank(?) ?flush*
        Pump.create();                                      //: Pump#create(?)
        new Pump(1);                                        //: Pump#<init>(?)
        one(pump.tank());                                   //: ~Use#one(Tank) Pump#tank(?)
        any(pump.tank());                                   //: Use#any(Object) Pump#tank(?)
        two(pump.tank());                                   //: ?two[Use#two(Tank)|Use#two(String)] Pump#tank(?)
        two("" + pump.tank());                              //: Use#two(String) Pump#tank(?)
        part(pump);                                         //: Use#part(Pump)
        same(pump.size()).flush();                          //: ?same[Use#same(int)|Use#same(String)] Pump#size(?) Tank#flush()
        two(id(pump.tank()));                               //: ?two[Use#two(Tank)|Use#two(String)] Use#id(T) Pump#tank(?)
        pump.each(tank -> tank.flush());                    //: Pump#each(?) ?flush*
        pump.sort(Comparator.comparing(t -> t.level()));    //: Pump#sort(?) ?level*
        pump.then(this::one);                               //: Pump#then(?) Use#one(Tank)
        pump.fill(tanks.stream().peek(t -> t.flush()));     //: Pump#fill(?) Tank#flush()
        tanks.get(pump.index()).flush();                    //: Pump#index(?) Tank#flush()
        nightly.cancel();                                   //: Job#cancel(?)
        generated.flush();                                  //: ?flush*
    }

    default void broken(Tank tank, Twice twice) {
        twice.second();                                     //: ?second*
        tank.drain();                                       //: ?drain[]
        one("a");                                           //: ?one[Use#one(Tank)]
    }
}
