//! The calls that must not get tainted data, and those that make it harmless for them.

use seamline_model::facts::{MethodFacts, Value};

use super::Effect::{self, Clean, Escapes, Names, Selects, Sink, Strips, Unescapes};
use super::Operands::{All, First, FirstText, Receiver, Typed};
use super::{Row, annotations, fits};
use crate::taint::Danger::{File, Process, Sql, Url};
use crate::taint::Taint;

const PATHS: &str = "java.io.File java.nio.file.Path";
const PATHS_AND_NAMES: &str = "java.io.File java.nio.file.Path java.lang.String";
const URLS: &str = "java.lang.String java.net.URI java.net.URL javax.ws.rs.core.UriBuilder";

const JDBC_TEMPLATES: &str =
    "org.springframework.jdbc.core.Jdbc* org.springframework.jdbc.core.namedparam.NamedParameterJdbc*";
const REST_TEMPLATES: &str = super::clients::REST_TEMPLATES;
const FLUENT_CLIENTS: &str =
    "org.springframework.web.client.RestClient* org.springframework.web.reactive.function.client.WebClient*";
const URI_BUILDERS: &str = "org.springframework.web.util.Uri* javax.ws.rs.core.UriBuilder org.apache.http.client.utils.URIBuilder \
    org.apache.hc.core5.net.URIBuilder okhttp3.HttpUrl.Builder";

pub(super) const SINKS: &[Row<Effect>] = &[
    // SQL, and the languages that become it.
    ("java.sql.*", "addBatch execute* nativeSQL prepareCall prepareStatement", Sink(Sql, FirstText)),
    (JDBC_TEMPLATES, "batchUpdate", Sink(Sql, Typed("java.lang.String"))),
    (JDBC_TEMPLATES, "execute query* update", Sink(Sql, FirstText)),
    ("org.springframework.jdbc.core.simple.JdbcClient org.springframework.r2dbc.core.*", "sql", Sink(Sql, First)),
    ("org.springframework.data.jpa.domain.JpaSort", "unsafe andUnsafe", Sink(Sql, All)),
    (
        "javax.persistence.* org.hibernate.*",
        "createMutationQuery createNativeMutationQuery createNativeQuery createQuery createSelectionQuery \
         createSQLQuery createStoredProcedureQuery sqlRestriction",
        Sink(Sql, FirstText),
    ),
    ("javax.jdo.*", "newQuery setFilter", Sink(Sql, FirstText)),
    ("org.jooq.*", "condition execute fetch fetchOne field query resultQuery", Sink(Sql, FirstText)),
    (
        "org.jdbi.*",
        "createCall createQuery createScript createUpdate execute prepareBatch select",
        Sink(Sql, FirstText),
    ),
    ("org.apache.commons.dbutils.*", "batch execute insert query update", Sink(Sql, FirstText)),
    ("org.apache.ibatis.jdbc.SqlRunner", "delete insert run select* update", Sink(Sql, FirstText)),
    ("io.r2dbc.spi.* io.vertx.sqlclient.*", "createStatement preparedQuery query", Sink(Sql, FirstText)),
    // A store gives back the entity that it was given. Its other arguments are bound, and its rows are not followed.
    ("org.springframework.data.*", "save*", Effect::Wraps),
    ("javax.persistence.EntityManager", "merge", Effect::Wraps),
    ("org.springframework.data.domain.*", "get* stream toList", Selects),
    ("org.springframework.data.domain.*", "map", Effect::Maps),
    (
        "java.sql.* javax.persistence.* javax.jdo.* org.hibernate.* org.jooq.* org.jdbi.* org.apache.commons.dbutils.* \
         org.apache.ibatis.* org.mybatis.* io.r2dbc.* org.springframework.data.* org.springframework.jdbc.* \
         org.springframework.r2dbc.* com.querydsl.*",
        "*",
        Clean,
    ),
    // Processes.
    ("java.lang.Runtime", "exec load loadLibrary", Sink(Process, All)),
    ("java.lang.ProcessBuilder", "<init> command", Sink(Process, All)),
    ("org.apache.commons.exec.CommandLine", "<init> addArgument* parse", Sink(Process, First)),
    ("org.zeroturnaround.exec.ProcessExecutor", "<init> command*", Sink(Process, All)),
    // Files.
    ("java.io.File", "<init>", Names(File)),
    ("java.nio.file.Path java.nio.file.Paths java.nio.file.FileSystem", "get getPath of resolve*", Names(File)),
    ("java.io.File java.nio.file.Path", "getFileName getName", Strips(File)),
    ("org.apache.commons.io.FilenameUtils", "getBaseName getExtension getName", Escapes(File)),
    ("org.springframework.util.StringUtils", "getFilename getFilenameExtension", Escapes(File)),
    ("java.io.File", "createNewFile delete* exists list* mkdir* renameTo set*", Sink(File, Receiver)),
    (
        "java.io.FileInputStream java.io.FileOutputStream java.io.FileReader java.io.FileWriter \
         java.io.RandomAccessFile java.util.jar.JarFile java.util.zip.ZipFile \
         org.springframework.core.io.ClassPathResource org.springframework.core.io.FileSystemResource \
         org.springframework.core.io.PathResource",
        "<init>",
        Sink(File, First),
    ),
    (
        "java.nio.file.Files java.nio.channels.FileChannel java.nio.channels.AsynchronousFileChannel",
        "*",
        Sink(File, Typed(PATHS)),
    ),
    (
        "org.apache.commons.io.FileUtils com.google.common.io.Files org.springframework.util.FileSystemUtils",
        "*",
        Sink(File, Typed(PATHS)),
    ),
    (
        "org.springframework.web.multipart.MultipartFile org.springframework.http.codec.multipart.FilePart",
        "transferTo",
        Sink(File, First),
    ),
    (
        "org.springframework.core.io.ResourceLoader org.springframework.util.ResourceUtils",
        "getFile getResource",
        Sink(File, First),
    ),
    ("java.lang.Class java.lang.ClassLoader javax.servlet.ServletContext", "getResource*", Sink(File, First)),
    ("java.io.PrintStream java.io.PrintWriter", "<init>", Sink(File, Typed(PATHS_AND_NAMES))),
    // Outbound requests. The variables of a URI template are escaped.
    (
        REST_TEMPLATES,
        "delete exchange execute getFor* headFor* optionsFor* patchFor* postFor* put",
        Sink(Url, Typed("java.lang.String java.net.URI")),
    ),
    ("org.springframework.http.RequestEntity", "delete get head options patch post put", Sink(Url, First)),
    ("org.springframework.http.RequestEntity", "<init> method", Sink(Url, Typed("java.lang.String java.net.URI"))),
    (FLUENT_CLIENTS, "baseUrl create uri", Sink(Url, First)),
    ("java.net.URL", "<init>", Names(Url)),
    ("java.net.URL", "getAuthority getHost getPath getProtocol getQuery toURI", Selects),
    ("java.net.URL", "getContent openConnection openStream", Sink(Url, Receiver)),
    ("java.net.Socket org.springframework.core.io.UrlResource", "<init>", Sink(Url, First)),
    ("java.net.http.HttpRequest*", "newBuilder uri", Sink(Url, First)),
    ("javax.ws.rs.client.*", "path target", Sink(Url, Typed(URLS))),
    ("okhttp3.Request.Builder", "url", Sink(Url, First)),
    (
        "org.apache.http.client.methods.Http* org.apache.hc.client5.http.classic.methods.Http*",
        "<init> setURI setUri",
        Sink(Url, First),
    ),
    ("org.jsoup.Jsoup", "connect", Sink(Url, First)),
    (REST_TEMPLATES, "*", Clean),
    (FLUENT_CLIENTS, "*", Clean),
    (
        "java.net.http.HttpClient javax.ws.rs.client.WebTarget javax.ws.rs.client.Invocation* javax.ws.rs.client.SyncInvoker",
        "*",
        Clean,
    ),
    ("java.net.URLEncoder org.springframework.web.util.UriUtils", "encode*", Escapes(Url)),
    ("java.net.URLDecoder org.springframework.web.util.UriUtils", "decode", Unescapes(Url)),
    (
        URI_BUILDERS,
        "addParameter addPathSegment addQueryParameter build buildAndExpand expand pathSegment queryParam* \
         replaceQueryParam* resolveTemplate* setParameter uriVariables",
        Escapes(Url),
    ),
    (URI_BUILDERS, "fragment host path port query scheme", Effect::Stores),
];

const MYBATIS_STATEMENTS: &str = "Delete Insert Select Update";

/// Whether MyBatis pastes a parameter's tainted part into a mapper's statement, as it does for `${name}`. Absent where
/// the statement is not in an annotation.
pub(crate) fn pastes(method: &MethodFacts, at: usize, taint: &Taint) -> Option<bool> {
    let annotation = method.annotations.iter().find(|it| fits(MYBATIS_STATEMENTS, it.ty.simple_name()))?;
    let text = |value: &Value| if let Value::Text(text) = value { Some(text.clone()) } else { None };
    let statement: String = annotation.value("value")?.items().iter().map(text).collect::<Option<_>>()?;
    let given =
        annotations(method, at).find(|it| it.ty.simple_name() == "Param").and_then(|it| text(it.value("value")?));
    let is_sole = given.is_none() && method.params.len() == 1;
    let name = given.unwrap_or(method.params.get(at)?.name.to_string());
    let is_tainted = |pasted: &str| {
        let mut path = pasted.split('}').next().unwrap_or_default().trim().split('.').peekable();
        (path.next_if(|first| *first == name).is_some() || is_sole)
            && path.try_fold(taint.clone(), |taint, field| taint.field(field)).is_some()
    };
    Some(statement.split("${").skip(1).any(is_tainted))
}
