package dev.instep.kit;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Makes a server's data folder by copying one that is initialised once and kept in the user's cache. */
final class MySqlDataFolder {
    /** Keeps the files small. "loose" lets each flavour pass over the options that it lacks. */
    static final List<String> SMALL_FILES = List.of(
            "--loose-innodb-redo-log-capacity=32M", "--loose-innodb-log-file-size=16M", "--innodb-doublewrite=0");

    private MySqlDataFolder() {}

    static void create(MySqlServer.Flavour flavour, List<String> options, Path folder) {
        ServerPackage server = flavour.serverPackage();
        List<String> fixed = options.stream()
                .filter(option -> option.matches("--(lower.case.table.names|innodb.page.size)=.*"))
                .toList();
        String identity = server.locate().version(server.program()) + SMALL_FILES + fixed;
        String name = "data/" + server.name() + "-" + Integer.toHexString(identity.hashCode());
        Folders.copy(UserCache.folder(name, template -> initialise(flavour, fixed, template)), folder);
    }

    private static void initialise(MySqlServer.Flavour flavour, List<String> fixed, Path template) {
        Installation installation = flavour.serverPackage().locate();
        List<String> arguments = new ArrayList<>(
                List.of("--no-defaults", "--basedir=" + installation.prefix(), "--datadir=" + template));
        arguments.addAll(SMALL_FILES);
        arguments.addAll(fixed);
        if (flavour == MySqlServer.Flavour.MARIADB) {
            arguments.addAll(List.of("--auth-root-authentication-method=normal", "--skip-test-db", "--force"));
            Programs.run(installation.command("mariadb-install-db", arguments));
        } else {
            arguments.add("--initialize-insecure");
            Programs.run(installation.command("mysqld", arguments));
        }
        // Without this file each copy makes up a server UUID of its own.
        KitException.perform("remove the server UUID", () -> Files.deleteIfExists(template.resolve("auto.cnf")));
    }
}
