package dev.instep.engine.read;

import dev.instep.engine.state.Outline;
import java.util.List;

/**
 * A question about one key.
 *
 * @param <T> the answer
 */
abstract class KeyQuestion<T> implements Question<T> {
    final ReadableView view;
    final Address address;

    KeyQuestion(ReadableView view, Address address) {
        this.view = view;
        this.address = address;
    }

    final ReadableView view() {
        return view;
    }

    final Address address() {
        return address;
    }

    @Override
    public final List<Address> addresses() {
        return List.of(address);
    }

    @Override
    public final void check(Outline outline) {
        view.check(outline, address);
    }
}
