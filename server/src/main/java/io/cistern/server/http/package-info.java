/** What all routes share: tokens, limits, parameters, answers, failures and metrics. */
package io.cistern.server.http;
