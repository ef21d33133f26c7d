//! Spring Data. Each store's repositories are listed, since their supertypes are unknown without its jar.

use seamline_model::Role;

use super::{Meaning, Row, annotation, supertype};

const REPOSITORY: &[Meaning] = &[Meaning::Role(Role::Repository)];
const ENTITY: &[Meaning] = &[Meaning::Role(Role::Entity)];

#[rustfmt::skip]
pub(super) const ROWS: &[Row] = &[
    annotation("org.springframework.data.repository", &["RepositoryDefinition"], REPOSITORY),
    annotation("org.springframework.data.repository", &["NoRepositoryBean"], &[Meaning::NoBean]),
    annotation("org.springframework.data.rest.core.annotation", &["RepositoryRestResource", "RestResource"],
        &[Meaning::ServesUnread("a Spring Data REST repository")]),
    supertype("org.springframework.data.repository",
        &["CrudRepository", "ListCrudRepository", "ListPagingAndSortingRepository", "PagingAndSortingRepository",
            "Repository"],
        REPOSITORY),
    supertype("org.springframework.data.repository.history", &["RevisionRepository"], REPOSITORY),
    supertype("org.springframework.data.repository.kotlin", &["CoroutineCrudRepository", "CoroutineSortingRepository"],
        REPOSITORY),
    supertype("org.springframework.data.repository.reactive",
        &["ReactiveCrudRepository", "ReactiveSortingRepository", "RxJava3CrudRepository", "RxJava3SortingRepository"],
        REPOSITORY),
    supertype("org.springframework.data.cassandra.repository", &["CassandraRepository", "ReactiveCassandraRepository"],
        REPOSITORY),
    supertype("org.springframework.data.couchbase.repository", &["CouchbaseRepository", "ReactiveCouchbaseRepository"],
        REPOSITORY),
    supertype("org.springframework.data.elasticsearch.repository",
        &["ElasticsearchRepository", "ReactiveElasticsearchRepository"], REPOSITORY),
    supertype("org.springframework.data.jpa.repository", &["JpaRepository"], REPOSITORY),
    supertype("org.springframework.data.jpa.repository.support", &["SimpleJpaRepository"], REPOSITORY),
    supertype("org.springframework.data.keyvalue.repository", &["KeyValueRepository"], REPOSITORY),
    supertype("org.springframework.data.ldap.repository", &["LdapRepository"], REPOSITORY),
    supertype("org.springframework.data.mongodb.repository", &["MongoRepository", "ReactiveMongoRepository"], REPOSITORY),
    supertype("org.springframework.data.neo4j.repository", &["Neo4jRepository", "ReactiveNeo4jRepository"], REPOSITORY),
    supertype("org.springframework.data.r2dbc.repository", &["R2dbcRepository"], REPOSITORY),
    supertype("org.springframework.data.solr.repository", &["SolrCrudRepository", "SolrRepository"], REPOSITORY),

    annotation("org.springframework.data.cassandra.core.mapping", &["Table"], ENTITY),
    annotation("org.springframework.data.couchbase.core.mapping", &["Document"], ENTITY),
    annotation("org.springframework.data.elasticsearch.annotations", &["Document"], ENTITY),
    annotation("org.springframework.data.mongodb.core.mapping", &["Document"], ENTITY),
    annotation("org.springframework.data.neo4j.core.schema", &["Node"], ENTITY),
    annotation("org.springframework.data.redis.core", &["RedisHash"], ENTITY),
    annotation("org.springframework.data.relational.core.mapping", &["Table"], ENTITY),
];
