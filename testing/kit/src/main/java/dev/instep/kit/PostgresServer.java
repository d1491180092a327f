package dev.instep.kit;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/**
 * A real PostgreSQL with its default settings, except that it has a logical log of bounded size and does not wait for
 * the disk. The administrator, {@code postgres}, has no password. PostgreSQL does not run as root, so for root it runs
 * as {@code nobody}.
 */
public final class PostgresServer extends ServerProcess implements Sql {
    /** The servers on offer. */
    public enum Version {
        V15,
        V18;

        public ServerPackage serverPackage() {
            String major = name().substring(1);
            return new ServerPackage(
                    "postgresql-" + major,
                    "postgres",
                    "\\(PostgreSQL\\) " + major + "\\.",
                    "postgresql=" + major,
                    List.of("postgresql-" + major, "postgresql-client-" + major));
        }

        /** 18 if conda or PATH has it, or else 15. */
        public static Version obtainable() {
            ServerPackage newest = V18.serverPackage();
            return new ServerPackage(newest.name(), newest.program(), newest.version(), newest.condaSpec(), List.of())
                            .isObtainable()
                    ? V18
                    : V15;
        }

        /** Root's own cache is closed to the account that the server runs as. */
        public Installation locate() {
            return IS_ROOT
                    ? Installer.locate(serverPackage(), "/var/cache/instep/servers/")
                    : serverPackage().locate();
        }
    }

    private static final boolean IS_ROOT = "root".equals(System.getProperty("user.name"));
    private static final String NOBODY = "65534";
    private static final Map<Version, PostgresServer> SHARED = new EnumMap<>(Version.class);
    private static final List<String> SETTINGS = List.of(
            "listen_addresses='" + Ports.HOST + "'",
            "unix_socket_directories=''",
            "wal_level=logical",
            "max_slot_wal_keep_size=10GB",
            "max_replication_slots=50",
            "max_wal_senders=50",
            "max_connections=200",
            "fsync=off");
    private static final List<String> ACCESS = List.of(
            "host all postgres 127.0.0.1/32 trust",
            "host replication postgres 127.0.0.1/32 trust",
            "host all instep 127.0.0.1/32 trust",
            "host all all 127.0.0.1/32 scram-sha-256");

    private final Version version;
    private final AtomicInteger databases = new AtomicInteger();

    private PostgresServer(Version version) {
        super(version.serverPackage().name());
        this.version = version;
        handOver(folder());
    }

    /** Starts a server. Settings are lines of postgresql.conf, such as {@code wal_level=replica}. */
    public static PostgresServer start(Version version, String... settings) {
        PostgresServer server = new PostgresServer(version);
        server.run("initdb", "--no-sync", "--username=postgres", "--auth=trust", "--encoding=UTF8", "--locale=C");
        KitException.perform("configure the server", () -> {
            Files.write(server.dataFolder().resolve("pg_hba.conf"), ACCESS);
            Files.write(
                    server.dataFolder().resolve("postgresql.conf"),
                    Stream.concat(SETTINGS.stream(), Stream.of(settings)).toList());
        });
        server.restart();
        return server;
    }

    /** This JVM's server of that version. Take a database of your own; leave its settings alone and do not close it. */
    public static synchronized PostgresServer shared(Version version) {
        return SHARED.computeIfAbsent(version, PostgresServer::start);
    }

    /** Starts a streaming standby, which is called {@code standby} in synchronous_standby_names. */
    public PostgresServer startStandby() {
        PostgresServer standby = new PostgresServer(version);
        standby.run(
                "pg_basebackup",
                "--no-sync",
                "--checkpoint=fast",
                "--write-recovery-conf",
                "--dbname=host=" + Ports.HOST + " port=" + port() + " user=postgres application_name=standby");
        standby.restart();
        return standby;
    }

    /** Makes this standby a primary, on a new timeline. */
    public void promote() {
        execute("SELECT pg_promote(true, " + Wait.LIMIT.toSeconds() + ")");
    }

    /** Changes a setting with ALTER SYSTEM, and waits until new sessions show it as given. */
    public void set(String name, String value) {
        execute("ALTER SYSTEM SET " + name + " = '" + value + "'", "SELECT pg_reload_conf()");
        Wait.until(name + " to be " + value, () -> value.equals(queryValue("SHOW " + name)));
    }

    /** Serves TLS from now on. */
    public void useTls(Certificates certificates) {
        KitException.perform("install the certificate", () -> {
            handOver(Files.copy(certificates.certificate(), dataFolder().resolve("server.crt")));
            Path key = Files.copy(certificates.key(), dataFolder().resolve("server.key"));
            handOver(Files.setPosixFilePermissions(key, PosixFilePermissions.fromString("rw-------")));
        });
        set("ssl", "on");
    }

    public Version version() {
        return version;
    }

    public Path dataFolder() {
        return folder().resolve("data");
    }

    @Override
    public Connection connect() throws SQLException {
        return DriverManager.getConnection(jdbcUrl("postgres"));
    }

    /** The JDBC URL that logs in as the administrator. */
    public String jdbcUrl(String database) {
        return "jdbc:postgresql://" + Ports.HOST + ":" + port() + "/" + database + "?user=postgres&sslmode=disable";
    }

    /** A new, empty database with an account for Instep. */
    public PostgresDatabase createDatabase() {
        return PostgresDatabase.create(this, "db" + port() + "n" + databases.incrementAndGet());
    }

    @Override
    protected ProcessBuilder command() {
        return program("postgres", List.of("-p", String.valueOf(port())));
    }

    @Override
    protected boolean answers() {
        try {
            connect().close();
            return true;
        } catch (SQLException e) {
            return false;
        }
    }

    /** After SIGTERM it would wait for every client to leave. */
    @Override
    protected void askToStop(Process server) {
        Programs.signal(server, "INT");
    }

    /** A crash that takes the server's other processes and its shared memory along, which SIGKILL would not. */
    @Override
    protected void crash(Process server) {
        if (server.isAlive()) {
            Programs.signal(server, "CONT");
            Programs.signal(server, "QUIT");
        }
    }

    private void run(String program, String... arguments) {
        Programs.run(program(program, List.of(arguments)).directory(folder().toFile()));
    }

    private ProcessBuilder program(String program, List<String> arguments) {
        ProcessBuilder builder = version.locate().command(program, arguments);
        builder.command().addAll(List.of("-D", dataFolder().toString()));
        builder.environment().keySet().removeIf(name -> name.startsWith("PG"));
        builder.environment().put("LC_ALL", "C");
        if (IS_ROOT) {
            builder.environment().put("HOME", folder().toString());
            builder.command().addAll(0, List.of("setpriv", "--reuid=" + NOBODY, "--regid=" + NOBODY, "--clear-groups"));
        }
        return builder;
    }

    private static void handOver(Path path) {
        if (IS_ROOT) {
            Programs.run("chown", NOBODY + ":" + NOBODY, path.toString());
        }
    }
}
