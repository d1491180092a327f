package dev.instep.sqlserver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.instep.engine.Links;
import dev.instep.kit.Certificates;
import dev.instep.kit.Ports;
import dev.instep.kit.RedisServer;
import dev.instep.source.sqlserver.schema.TableName;
import dev.instep.source.sqlserver.server.Address;
import dev.instep.spi.Endpoint;
import dev.instep.spi.RefusedException;
import dev.instep.spi.UnavailableException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** URLs, and Microsoft's own driver as far as it goes without a SQL Server: the TLS handshake and a silent peer. */
class ConnectionTest {
    @Test
    void verifiesTlsUnlessToldOtherwise() {
        assertThat(options("")).containsEntry("encrypt", "true").doesNotContainKey("trustServerCertificate");
        assertThat(options("?tls=false")).containsEntry("encrypt", "false");
        assertThat(options("?instanceName=a")).doesNotContainKey("portNumber");
        for (String query : List.of(
                "?tls=true&encrypt=false",
                "?tls=true&trustServerCertificate=true",
                "?tls=false&encrypt=true",
                "?encrypt=maybe",
                "?poll_ms=0",
                "?selectMethod=cursor",
                "?tls_ca=absent.pem")) {
            assertThatThrownBy(() -> options(query))
                    .as(query)
                    .isInstanceOf(RefusedException.class)
                    .hasMessageNotContaining("hunter2");
        }
    }

    @Test
    void anyNameStaysAName() {
        TableName odd = new TableName("a.b", "[c]; DROP");
        assertThat(odd.quoted()).isEqualTo("[a.b].[[c]]; DROP]");
        assertThat(TableName.parse(odd.spelled())).isEqualTo(odd);
        assertThat(TableName.parse("[dbo].item").spelled()).isEqualTo("item");
        assertThatThrownBy(() -> TableName.parse("shop.dbo.item")).isInstanceOf(RefusedException.class);
    }

    /** Under {@code encrypt=strict} TLS comes first, so any TLS server can take the handshake. */
    @Test
    void refusesAnUnknownAuthorityAndAnotherHostsCertificate() {
        Certificates certificates = Certificates.shared();
        int port = Ports.free();
        try (RedisServer peer = RedisServer.start(certificates.redisOptions(port))) {
            String url = "sqlserver://sa:hunter2@" + Ports.HOST + ":" + port + "/shop?encrypt=strict&loginTimeout=60";
            assertThatThrownBy(() -> open(url))
                    .isInstanceOf(RefusedException.class)
                    .hasMessageContaining("PKIX");
            assertThatThrownBy(() -> open(url + "&hostNameInCertificate=other.invalid&tls_ca=" + certificates.ca()))
                    .isInstanceOf(RefusedException.class)
                    .hasMessageContaining("other.invalid")
                    .hasMessageNotContaining("PKIX");
            peer.call(redis -> redis.configSet("timeout", "1"));
            assertThatThrownBy(() -> open(url.replace("=60", "=2") + "&tls_ca=" + certificates.ca()))
                    .isInstanceOf(UnavailableException.class);
        }
    }

    @Test
    void f08GivesUpOnASilentServer() throws IOException {
        try (ServerSocket silent = new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
            assertThatThrownBy(() -> open("sqlserver://sa:hunter2@" + Ports.HOST + ":" + silent.getLocalPort()
                            + "/shop?loginTimeout=1"))
                    .isInstanceOf(UnavailableException.class)
                    .hasMessageNotContaining("hunter2");
        }
    }

    private static void open(String url) {
        Links.openSource(Endpoint.parse(url, Path.of("."))).close();
    }

    private static Map<String, String> options(String query) {
        return Address.of(Endpoint.parse("sqlserver://sa:hunter2@db/shop" + query, Path.of(".")))
                .driverOptions();
    }
}
