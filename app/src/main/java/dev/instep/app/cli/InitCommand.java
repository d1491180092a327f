package dev.instep.app.cli;

import dev.instep.app.file.Variables;
import dev.instep.app.init.StarterFile;
import dev.instep.app.init.Suggester;
import dev.instep.engine.Links;
import dev.instep.spi.Endpoint;
import dev.instep.spi.Problem;
import dev.instep.spi.source.Source;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code instep init}. */
@Command(description = "Print a working file for a database, with views suggested by its keys.")
final class InitCommand implements Callable<Integer> {
    @Parameters(
            paramLabel = "URL",
            description = "The database. Without a password, that in DB_PASSWORD is used, if it is set.")
    String url = "";

    @Option(names = "--target", paramLabel = "URL", description = "Default: ${DEFAULT-VALUE}")
    String target = "redis://127.0.0.1:6379";

    @Override
    public Integer call() {
        Path here = Path.of("").toAbsolutePath();
        Variables variables = new Variables(System.getenv());
        Endpoint database = withPassword(Endpoint.parse(variables.inUrl(url), here));
        Endpoint redis = Endpoint.parse(variables.inUrl(target), here);
        try (Source source = Links.openSource(database)) {
            List<Problem> ofServer = source.check(List.of());
            System.out.print(StarterFile.of(database, redis, new Suggester(source, ofServer).suggest()));
            ofServer.forEach(problem -> System.err.println("warning: " + problem));
        }
        return Exit.FINE;
    }

    private static Endpoint withPassword(Endpoint url) {
        if (url.user() == null || url.password() != null || System.getenv(StarterFile.SOURCE_PASSWORD) == null) {
            return url;
        }
        String password = new Variables(System.getenv()).inText("${" + StarterFile.SOURCE_PASSWORD + "}");
        return new Endpoint(url.scheme(), url.user(), password, url.hosts(), url.path(), url.options(), url.folder());
    }
}
