((call function: (_) @_callee) @network
  (#match? @_callee "^(requests|httpx|aiohttp|urllib3|urllib\\.request|http\\.client|socket|smtplib|ftplib|boto3|grpc|websockets|webbrowser)\\.|^(urlopen|urlretrieve)$|^asyncio\\.(open_connection|start_server)$"))

((call function: (_) @_callee) @database
  (#match? @_callee "^(sqlite3|psycopg2?|pymysql|asyncpg|pymongo|redis|sqlalchemy|shelve|dbm)\\.|^create_engine$|\\.objects\\.|\\.(execute|executemany|cursor)$"))

((call function: (_) @_callee) @clock
  (#match? @_callee "^(time\\.)(time|monotonic|perf_counter|localtime|gmtime|sleep)(_ns)?$|^(asyncio\\.)?sleep$|(^|\\.)(datetime\\.(now|utcnow|today)|date\\.today|timezone\\.now)$"))

((call function: (_) @_callee) @process
  (#match? @_callee "^(subprocess|multiprocessing|signal|pty|ctypes)\\.|^os\\.(system|popen|fork|kill|killpg|_exit|abort|exec\\w+|spawn\\w+)$|^(Popen|check_call|check_output|input)$|^asyncio\\.create_subprocess"))

((call function: (_) @_callee) @files
  (#match? @_callee "^((io|os|codecs|gzip|bz2|lzma|tarfile)\\.)?open$|^(shutil|tempfile|glob|zipfile)\\.|^os\\.(remove|rename|replace|makedirs|removedirs|listdir|scandir|walk|stat|chdir|chown|link|symlink|truncate)$|^os\\.path\\.(exists|isfile|isdir|getsize|getmtime)$|(^|\\.)((read|write)_(text|bytes)|mkdir|rmdir|rmtree|unlink|touch|chmod|iterdir|rglob)$"))

((call function: (_) @_callee) @random
  (#match? @_callee "^((np|numpy)\\.)?random\\.|^secrets\\.|^os\\.urandom$|(^|\\.)uuid[147]$"))
