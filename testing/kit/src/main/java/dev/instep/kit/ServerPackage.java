package dev.instep.kit;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a server comes from.
 *
 * @param name its folder in the user's cache
 * @param program the server's executable
 * @param version a regular expression to find in the output of {@code program --version}
 * @param condaSpec the conda-forge package, or null if there is none
 * @param aptPackages the Debian packages, or none
 */
public record ServerPackage(
        String name,
        String program,
        String version,
        @Nullable String condaSpec,
        List<String> aptPackages) {

    /** Takes the server from PATH if its version fits, or else from the user's cache, installing it there once. */
    public Installation locate() {
        return Installer.locate(this);
    }

    /** Whether {@link #locate} has a way to get the server on this machine. Installs nothing. */
    public boolean isObtainable() {
        return Installer.isObtainable(this);
    }
}
