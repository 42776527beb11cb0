((scoped_identifier) @network
 (#match? @network "^(std::net::|tokio::net::)?(TcpStream|TcpListener|UdpSocket)::|^(reqwest|hyper|ureq|tonic)::"))
((scoped_identifier) @database
 (#match? @database "^(sqlx|diesel|rusqlite|postgres|tokio_postgres|redis|mongodb|sea_orm)::"))
((scoped_identifier) @clock
 (#match? @clock "(^|::)(SystemTime|Instant|Utc|Local|OffsetDateTime)::now|(thread|time)::sleep$"))
((scoped_identifier) @process (#match? @process "^(std::|tokio::)?process::(Command|exit|abort)"))
((scoped_identifier) @files (#match? @files "^(std::|tokio::)?fs::|^(File|OpenOptions)::"))
((scoped_identifier) @random (#match? @random "^(rand|fastrand|getrandom)::|Uuid::new_v4$"))
