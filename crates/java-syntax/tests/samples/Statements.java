package shop.orders;

class Statements {
    int total(List<Order> orders) throws Exception {
        int sum = 0, counts[] = new int[] {1, 2};
        outer:
        for (int i = 0, n = orders.size();
                i < n;
                i++, n--) {
            for (final var line : orders.get(i).lines()) {
                if (line == null) {
                    continue outer;
                } else if (line.count >= 10) {
                    break;
                } else {
                    sum += line.count * (int) line.price >>> 1;
                }
            }
        }
        do {
            sum >>= 1;
        } while (sum > 1_000);
        try (var in = open(); Reader reader = wrap(in)) {
            assert in != null : "closed";
        } catch (IOException | RuntimeException e) {
            throw new IllegalStateException(e);
        } finally {
            close();
        }
        return sum < 0 ? -sum : counts[0]++;
    }

    void notifyAll(List<Listener> listeners) {
        class Note {
            String text;
        }
        synchronized (this) {
            listeners.forEach(listener -> {
                listener.accept(new Note());
            });
        }
        Runnable task = new Runnable() {
            int runs;

            @Override
            public void run() {
                Statements.this.<String>log(int[].class, ArrayList<String>::new);
            }
        };
        switch (listeners.size()) {
            case 0:
                return;
            default:
                submit((Runnable & Serializable) () -> task.run(), 0x1.8p1f);
        }
    }
}
