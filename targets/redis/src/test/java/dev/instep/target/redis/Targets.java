package dev.instep.target.redis;

import dev.instep.spi.Endpoint;
import dev.instep.spi.target.Target;
import dev.instep.spi.target.TargetProvider;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;

/** Opens targets as the program does, and closes them together. */
final class Targets implements AutoCloseable {
    private final List<Target> opened = new ArrayList<>();

    static Target connect(String url, String pipeline) {
        Endpoint endpoint = Endpoint.parse(url, Path.of("."));
        return ServiceLoader.load(TargetProvider.class).stream()
                .map(ServiceLoader.Provider::get)
                .filter(provider -> provider.schemes().contains(endpoint.scheme()))
                .findFirst()
                .orElseThrow()
                .open(endpoint, pipeline);
    }

    Target open(String url) {
        Target target = connect(url, "shop");
        opened.add(target);
        return target;
    }

    Target writer(String url) {
        Target target = open(url);
        target.claim("writer " + opened.size());
        return target;
    }

    @Override
    public void close() {
        opened.forEach(Target::close);
    }
}
