package shop.stock;

import static java.util.Objects.*;

import java.util.List;
import java.util.Map;

/** Every kind of member. A brace in a comment, }, closes nothing. */
@Service(name = "stock", tags = {"a", "b",}, retry = @Retry(3))
public abstract sealed class Declarations<K extends Comparable<K> & Cloneable, V> extends Base<K>
        implements Runnable, Map.Entry<K, V> permits Declarations.Open {
    static final int LIMIT = 1 << 4, MASK = (int) (LIMIT - 1L), SIZES[] = {1, 2};
    private final Map<K, List<V>> shelves = new java.util.HashMap<K, List<V>>(), spare = Map.<K, List<V>>of();
    boolean low = LIMIT < MASK, high = LIMIT > MASK;
    char brace = '{';

    static {
        load("}");
    }

    protected Declarations(int size) throws java.io.IOException {
        this(size, new int[size][]);
    }

    abstract <T> T[] copy(final T first, List<? super T>... rest);

    static non-sealed class Open extends Declarations<String, byte[]> {
        Open() {
            super(0);
        }
    }

    enum Unit implements Named {
        @Deprecated PIECE,
        BOX(12) {
            int weight() {
                return 3;
            }
        };

        Unit(int... counts) {}
    }

    record Line<T>(@Valid T item, int count) {
        Line {
            requireNonNull(item);
        }
    }

    interface Named {
        String PREFIX = "unit:";

        default String label() {
            return PREFIX + this;
        }
    }

    @interface Retry {
        int value() default 1;

        String[] on() default {"timeout"};
    }
}
