/** Commands for datastreams, their annotations and their points. */
package io.cistern.cli.datastream;
