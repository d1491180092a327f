package dev.instep.simulation.chance;

/** Lies between a process and its servers. While a call crosses it, anything may happen, and the call may fail. */
public interface Wire {
    /** One on which nothing happens. */
    Wire SOUND = call -> {};

    void cross(String call);
}
