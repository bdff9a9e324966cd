# The words of software and of standards, which are the same in every language.

words:
  whose: [where, and, or, set]  # SQL's keywords before a column
  no value: ["null", none, nil, nan, "true", "false", undefined, number, str, string, text, int,
    integer, bool, boolean, bytes, char, varchar, nvarchar, secretstr, object]
  keywords: [await, new, lambda, not, typeof, yield]
  powershell verbs: [Get, Read, New, ConvertTo, ConvertFrom]
  receivers: [self, this, user, data, req, request, row, form, props, args, config, env, model]
  standards: [sha, md, argon, pbkdf, aes, base, utf, oauth, fido, win, windows, office, python, iso,
    rfc, v]
  words like streets: [substr, constr, instr, ministr, registr, illustr, destr, distr, abstr, tostr,
    reprstr, docstr, bytestr]
  names in code: [max, min, price, page, lat, lon, lng, auth, mark, bill, grant, rank, jan, mar, apr,
    april, may, mai, jun, june, juni, juli, august]
  service accounts: [root, admin, administrator, guest, nobody, daemon, www, www-data, ec2-user,
    ubuntu, centos, debian, pi, core, git, svn, postgres, mysql, sa, oracle, redis, nginx, apache,
    tomcat, node, app, jenkins, runner, runneradmin, vagrant, docker, jovyan, vscode, hadoop, hdfs,
    yarn, hive, ansible, linuxbrew, travis, circleci, user, username, public, default, shared, conda,
    me, you, foo, bar, test, demo, name, here, channel, everyone, all, all users, default user,
    your name]
  marks of a service: [svc, srv, service, sa, ci, bot, ro, rw]
  devices: [iphone, ipad, imac, mac, macbook, mbp, mba, airpods, galaxy, pixel, android, thinkpad,
    surface, xps, kindle, redmi, huawei, oneplus, fairphone, nas]
  inline tags: [a, b, i, u, s, em, strong, span, mark, font, small, big, sub, sup, code, wbr, ins,
    del, c, tspan, "w:r", "w:t", "a:r", "a:t", "text:span"]
  system folders: [api, app, data, dev, etc, home, mnt, opt, root, run, srv, tmp, usr, var, Users]
  file extensions: [py, js, ts, md, txt, pdf, html, json, yaml, yml, exe, sh, rs, pl, cc, so, zip,
    mov, java, tf, ps]
  common suffixes: [com, org, net, edu, gov, de, at, ch, eu, uk, fr, nl, io, ai, biz]
  private suffixes: [local, localdomain, internal, intern, intra, lan, corp, home, example, test,
    invalid]
  mail providers: [gmail, googlemail, gmx, web, outlook, hotmail, yahoo, icloud, t-online, posteo,
    proton, protonmail, bluewin, freenet, aol, aon, btinternet]
  secrets in links: [key, sig, signature, code]
  profile paths: [linkedin.com/in/, linkedin.com/pub/, xing.com/profile/, wa.me/, t.me/, paypal.me/,
    calendly.com/, orcid.org/0, researchgate.net/profile/, reddit.com/u/, reddit.com/user/,
    bsky.app/profile/, tiktok.com/@, youtube.com/@, medium.com/@, threads.net/@, threads.com/@,
    social/@]
  social networks: [facebook.com, instagram.com, twitter.com, x.com, snapchat.com, pinterest.com]
  forges: [github.com, gitlab.com]
  # Public resolvers, and routers as they are sold
  addresses of nobody: [8.8.8.8, 8.8.4.4, 1.1.1.1, 1.0.0.1, 9.9.9.9, 149.112.112.112, 208.67.222.222,
    208.67.220.220, "2001:4860:4860::8888", "2606:4700:4700::1111", 192.168.0.1, 192.168.1.1,
    192.168.2.1, 192.168.178.1, 10.0.0.1]

  # The letters with which number plates start
  german districts: [A, AA, AB, ABG, ABI, AC, AE, AH, AIB, AIC, AK, ALF, ALZ, AM, AN, ANA, ANG, ANK,
    AÖ, AP, APD, ARN, ART, AS, ASL, ASZ, AT, AU, AUR, AW, AZ, AZE, B, BA, BAD, BAR, BB, BBG, BC,
    BCH, BE, BED, BER, BF, BGD, BGL, BH, BI, BID, BIN, BIR, BIT, BIW, BK, BKS, BL, BLB, BLK, BM, BN,
    BNA, BO, BÖ, BOG, BOH, BOR, BOT, BRA, BRB, BRG, BRK, BRL, BRV, BS, BSB, BSK, BT, BTF, BÜD, BUL,
    BÜR, BÜS, BÜZ, BZ, C, CA, CAS, CB, CE, CHA, CLP, CLZ, CO, COC, COE, CR, CUX, CW, D, DA, DAH,
    DAN, DAU, DBR, DD, DE, DEG, DEL, DGF, DH, DI, DIL, DIN, DIZ, DKB, DL, DLG, DM, DN, DO, DON, DU,
    DUD, DÜW, DW, DZ, E, EA, EB, EBE, EBN, EBS, ECK, ED, EE, EF, EG, EH, EI, EIC, EIL, EIN, EIS, EL,
    EM, EMD, EMS, EN, ER, ERB, ERH, ERK, ERZ, ES, ESB, ESW, EU, EW, F, FB, FD, FDB, FDS, FEU, FF,
    FFB, FG, FI, FKB, FL, FLÖ, FN, FO, FOR, FR, FRG, FRI, FRW, FS, FT, FTL, FÜ, FÜS, FW, FZ, G, GA,
    GAN, GAP, GC, GD, GDB, GE, GEL, GEO, GER, GF, GG, GHA, GHC, GI, GK, GL, GLA, GM, GMN, GN, GNT,
    GÖ, GOA, GOH, GP, GR, GRA, GRH, GRI, GRM, GRZ, GS, GT, GTH, GÜ, GUB, GUN, GV, GVM, GW, GZ, H,
    HA, HAB, HAL, HAM, HAS, HB, HBN, HBS, HC, HCH, HD, HDH, HDL, HE, HEB, HEF, HEI, HER, HET, HF,
    HG, HGN, HGW, HH, HHM, HI, HIG, HIP, HK, HL, HM, HMÜ, HN, HO, HOG, HOH, HOL, HOM, HOR, HÖS, HOT,
    HP, HR, HRO, HS, HSK, HST, HU, HV, HVL, HWI, HX, HY, HZ, IGB, IK, IL, ILL, IN, IZ, J, JE, JL,
    JÜL, K, KA, KB, KC, KE, KEH, KEL, KEM, KF, KG, KH, KI, KIB, KK, KL, KLE, KLZ, KM, KN, KO, KÖN,
    KÖT, KÖZ, KR, KRU, KS, KT, KU, KÜN, KUS, KW, KY, KYF, L, LA, LAN, LAU, LB, LBS, LBZ, LC, LD,
    LDK, LDS, LEO, LER, LEV, LF, LG, LH, LI, LIB, LIF, LIP, LL, LM, LN, LÖ, LÖB, LOS, LP, LR, LRO,
    LSZ, LU, LÜN, LUP, LWL, M, MA, MAB, MAI, MAK, MAL, MB, MC, MD, ME, MED, MEG, MEI, MEK, MEL, MER,
    MET, MG, MGH, MGN, MH, MHL, MI, MIL, MK, MKK, ML, MM, MN, MO, MOD, MOL, MON, MOS, MQ, MR, MS,
    MSE, MSH, MSP, MST, MTK, MTL, MUC, MÜ, MÜB, MÜR, MW, MY, MYK, MZ, MZG, N, NAB, NAI, NAU, NB, ND,
    NDH, NE, NEA, NEB, NEC, NEN, NES, NEW, NF, NH, NI, NK, NM, NMB, NMS, NÖ, NOH, NOL, NOM, NOR, NP,
    NR, NT, NU, NVP, NW, NWM, NY, NZ, OA, OAL, OB, OBB, OBG, OC, OCH, OD, OE, OF, OG, OH, OHA, ÖHR,
    OHV, OHZ, OK, OL, OP, OPR, OS, OSL, OTW, OVI, OVL, OVP, OZ, P, PA, PAF, PAN, PAR, PB, PCH, PE,
    PEG, PF, PI, PIR, PL, PLÖ, PM, PN, PR, PRÜ, PS, PW, PZ, QFT, QLB, R, RA, RC, RD, RDG, RE, REG,
    REH, REI, RG, RH, RI, RID, RIE, RL, RM, RN, RO, ROD, ROF, ROK, ROL, ROS, ROT, ROW, RP, RS, RSL,
    RT, RU, RÜD, RÜG, RV, RW, RZ, S, SAB, SAD, SAN, SAW, SÄK, SB, SBG, SBK, SC, SCZ, SDH, SDL, SDT,
    SE, SEB, SEE, SEF, SEL, SFB, SFT, SG, SGH, SHA, SHG, SHK, SHL, SI, SIG, SIM, SK, SL, SLE, SLF,
    SLG, SLK, SLN, SLS, SLÜ, SLZ, SM, SMÜ, SN, SO, SOB, SOG, SOK, SÖM, SON, SP, SPB, SPN, SR, SRB,
    SRO, ST, STA, STB, STD, STE, STL, STO, SU, SUL, SÜW, SW, SWA, SZ, SZB, TBB, TDO, TE, TET, TF,
    TG, TIR, TO, TÖL, TP, TR, TS, TT, TÜ, TUT, ÜB, UE, UEM, UFF, UH, UL, UM, UN, USI, V, VAI, VB,
    VEC, VER, VG, VIB, VIE, VIT, VK, VOH, VR, VS, W, WA, WAF, WAK, WAN, WAR, WAT, WB, WBS, WDA, WE,
    WEL, WEN, WER, WES, WF, WG, WHV, WI, WIL, WIS, WIT, WIZ, WK, WL, WLG, WM, WMS, WN, WND, WO, WOB,
    WOH, WOL, WOR, WOS, WR, WRN, WS, WSF, WST, WSW, WT, WTL, WTM, WÜ, WUG, WÜM, WUN, WUR, WW, WZ,
    WZL, Z, ZE, ZEL, ZI, ZIG, ZP, ZR, ZW, ZZ]
  austrian districts: [AM, B, BA, BL, BM, BN, BR, BZ, DL, DO, E, EF, EU, FE, FK, FR, G, GB, GD, GF,
    GM, GR, GS, GU, HA, HE, HF, HL, HO, I, IL, IM, JE, JO, K, KB, KG, KI, KL, KO, KR, KS, KU, L, LA,
    LB, LE, LF, LI, LL, LN, LZ, MA, MD, ME, MI, MT, MU, MZ, ND, NK, OP, OW, P, PE, PL, RE, RI, RO,
    S, SB, SD, SE, SL, SO, SP, SR, SV, SW, SZ, TA, TU, UU, VB, VI, VK, VL, VO, W, WB, WE, WL, WN,
    WO, WT, WY, WZ, ZE, ZT]
  swiss districts: [AG, AI, AR, BE, BL, BS, FR, GE, GL, GR, JU, LU, NE, NW, OW, SG, SH, SO, SZ, TG,
    TI, UR, VD, VS, ZG, ZH]
