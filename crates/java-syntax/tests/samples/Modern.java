import module java.base;

sealed interface Shape permits Circle, Pair {}

record Circle(double radius) implements Shape {}

record Pair(Shape left, Shape right) implements Shape {}

class Positive extends Amount {
    Positive(int value) {
        check(value);
        super(value);
    }
}

String banner = """
    Shapes: \"""{\
    }""";

double area(Shape shape) {
    return switch (shape) {
        case Circle circle when circle.radius() > 0 -> circle.radius() * 3.14;
        case Pair(Circle(var radius), _) -> {
            yield radius;
        }
        case null, default -> throw new IllegalArgumentException();
    };
}

void main() {
    record Seen(int times) {}
    if (first() instanceof Pair(Shape left, Shape _) && left instanceof final Circle circle) {
        each((_, größe) -> IO.println(größe + "\u00e9"));
    }
}
